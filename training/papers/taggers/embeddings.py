"""The characters that the neural taggers know, and their word2vec vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

WIDTH = 100


def alphabet_of(texts: Iterable[str]) -> str:
    """Characters seen only once are left out, so that the unknown character is trained too."""
    return "".join(sorted(char for char, count in Counter("".join(texts)).items() if count > 1))


def word2vec(texts: Sequence[str], alphabet: str, seed: int) -> Tensor:
    """[1 + alphabet, WIDTH], with row 0 for the unknown character."""
    from gensim.models import Word2Vec  # absent on Python 3.14

    sentences = [list(text) for text in texts]
    model = Word2Vec(sentences, vector_size=WIDTH, window=2, min_count=1, seed=seed, workers=1)
    vectors = torch.tensor(model.wv[list(alphabet)])
    return torch.cat([torch.zeros(1, WIDTH), vectors / vectors.std()])
