"""Train the encoder, the taggers and the corrector. Run it again to resume."""

import argparse
import random
import zlib
from dataclasses import asdict, replace
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.func import functional_call
from tqdm import tqdm

from server.model.folder import SHIPPED, ModelFolder
from training import checkpoints, commands, workfiles
from training.batches import Batch, as_read, bucket, collate
from training.corpora.example import Dropped, folded, sentences
from training.corpora.own import read_own
from training.curriculum import Curriculum
from training.devices import Worker, worker
from training.network.model import Network
from training.recipes import RECIPES, Recipe

SAVE_EVERY_STEPS = 100
REPORT_EVERY_STEPS = 500
DEV_UNITS = 400


def train(
    recipe: Recipe, curriculum: Curriculum, run: Path, seed: int, me: Worker, start: ModelFolder | None = None
) -> None:
    """`start` is an exported model to go on from; its architecture replaces the recipe's."""
    architecture, digest = start.read_config() if start else (recipe.architecture, None)
    recipe = replace(recipe, architecture=architecture)
    extra = zlib.crc32(repr(curriculum.sources["extra"]()).encode())
    workfiles.claim(run, {"recipe": asdict(recipe), "seed": seed, "extra": extra, "start": digest})
    torch.manual_seed(seed)
    network = Network(recipe.architecture, me.fast_dtype).to(me.device)
    if start:
        network.load_state_dict(load_file(start.weights))
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    average = {name: weight.clone() for name, weight in network.state_dict().items()}
    if start and me.rank == 0:
        checkpoints.save(checkpoints.after_phase(run, 0), architecture, {"average": average})
    phases_done = steps_done = 0
    if (run / checkpoints.FILE).exists():
        state = checkpoints.load(run)
        network.load_state_dict(state["weights"])
        optimiser.load_state_dict(state["optimiser"])
        average = {name: weight.to(me.device) for name, weight in state["average"].items()}
        phases_done, steps_done = state["position"]

    units = curriculum.corpora.cged_dev[::5][:DEV_UNITS]
    dev = [as_read(sentence) for unit in units for sentence in sentences(folded(unit), Dropped())]
    dev_batches = [
        collate(batch, network.vocabulary).to(me.device)
        for batch in bucket(dev, recipe.batch_tokens, random.Random(0))
    ]

    for number, phase in list(enumerate(recipe.phases))[phases_done:]:
        rng = random.Random(f"{seed} {number}")
        batches = bucket(curriculum.examples(phase, rng), recipe.batch_tokens, rng)
        first = steps_done if number == phases_done else 0
        title = f"phase {number + 1}/{len(recipe.phases)}"
        steps = range(first, len(batches))
        for step in tqdm(steps, title, len(batches), initial=first, mininterval=5, disable=me.rank > 0):
            rate = phase.rates[0] + (phase.rates[1] - phase.rates[0]) * step / len(batches)
            warmth = min((step + 1) / recipe.warmup_steps, 1) if number == 0 else 1
            optimiser.param_groups[0]["lr"] = rate * warmth
            torch.manual_seed(hash((seed, number, step, me.rank)))  # so that a resumed run is the same run

            if mine := batches[step][me.rank :: me.count]:
                losses = network(collate(mine, network.vocabulary).to(me.device))
                (losses.sum() / recipe.batch_tokens).backward()
            me.sum_gradients(network.parameters())
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            for name, weight in network.state_dict().items():
                average[name].lerp_(weight, 1 - recipe.average_decay)

            last = step + 1 == len(batches)
            if me.rank == 0 and (last or (step + 1) % SAVE_EVERY_STEPS == 0):
                state = {"weights": network.state_dict(), "optimiser": optimiser.state_dict()}
                position = (number + 1, 0) if last else (number, step + 1)
                state |= {"average": average, "position": position, "seed": seed, "recipe": asdict(recipe)}
                if last:
                    checkpoints.save(checkpoints.after_phase(run, number + 1), recipe.architecture, state)
                checkpoints.save(run, recipe.architecture, state)
            if me.rank == 0 and (last or (step + 1) % REPORT_EVERY_STEPS == 0):
                tagging, fixing = _loss(network, average, dev_batches) / len(dev)
                tqdm.write(f"{title}, step {step + 1}: dev loss {tagging:.3f} tagging, {fixing:.3f} fixing")


@torch.no_grad()
def _loss(network: Network, weights: dict[str, Tensor], batches: list[Batch]) -> Tensor:
    network.eval()
    losses = torch.stack([functional_call(network, weights, (batch,)) for batch in batches])
    network.train()
    return losses.sum(0)


def main(arguments: argparse.Namespace) -> None:
    corpora = commands.corpora(arguments)
    own = [example for path in arguments.extra for example in read_own(path, corpora.dropped)]
    curriculum = Curriculum(corpora, corpora.for_training(own, "--extra"))
    start = ModelFolder(arguments.start) if arguments.start else None
    with worker() as me:
        train(RECIPES[arguments.recipe], curriculum, arguments.work, arguments.seed, me, start)
    commands.report_dropped(corpora.dropped)


if __name__ == "__main__":
    parser = commands.parser(__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/hongbi"), help="the checkpoint's folder")
    parser.add_argument("--recipe", choices=RECIPES, default="hongbi")
    parser.add_argument(
        "--start", type=Path, nargs="?", const=SHIPPED, help="go on from this model (alone: the shipped one)"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--extra", type=Path, nargs="+", default=[], help="more learner text: CGED XML, or TSV or CSV pairs"
    )
    commands.run(main, parser)
