"""The networks as ONNX graphs. They mirror `training.network`, and a test holds the two together."""

import numpy as np

from server.model.base import NORM_EPSILON, BaseWeights, Weights
from server.model.graph import Graph
from server.model.spans import WINDOW_BEFORE, WINDOW_TOKENS

_HEAD_EPSILON = 1e-5


def part(weights: Weights, prefix: str) -> Weights:
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}


def encoder(base: BaseWeights, tuned: Weights, tokens: int, layers: int, heads: int) -> Graph:
    """ids -> states, with the LoRA updates merged. A batch holds sentences of one length."""
    graph = Graph()
    ids = graph.input("ids", "int64", ["batch", "tokens"])
    weights = base.embeddings(tokens)
    positions = graph.op("Slice", weights["positions"], [0], graph.op("Shape", ids, start=1))
    x = graph.op("Add", graph.look_up(weights["words"], ids), positions)
    x = graph.normalise(x, weights, "norm", NORM_EPSILON)
    for index in range(layers):
        weights = base.block(index)
        for name, up in part(tuned, f"blocks.{index}.up.").items():
            weights[f"{name}.weight"] = weights[f"{name}.weight"] + up @ tuned[f"blocks.{index}.down.{name}"]
        x = _block(graph, x, weights, heads)
    graph.output("states", x)
    return graph


def tagger(weights: Weights) -> Graph:
    """states -> scores [batch, tokens, 4 codes * 3 tags + pivot]."""
    graph = Graph()
    states = graph.input("states", "float", ["batch", "tokens", weights["project.weight"].shape[1]])
    x = graph.linear(states, weights, "project")

    def both_ways(name: str) -> np.ndarray:  # torch's gates are i, f, c, o; ONNX's are i, o, f, c
        directions = (weights[f"lstm.{name}_l0{suffix}"] for suffix in ("", "_reverse"))
        return np.stack([np.concatenate([np.split(w, 4)[i] for i in (0, 3, 1, 2)]) for w in directions])

    context = graph.op(
        "LSTM",
        graph.op("Transpose", x, perm=[1, 0, 2]),
        both_ways("weight_ih"),
        both_ways("weight_hh"),
        np.concatenate([both_ways("bias_ih"), both_ways("bias_hh")], 1),
        direction="bidirectional",
        hidden_size=weights["lstm.weight_hh_l0"].shape[1],
    )  # [tokens, direction, batch, width / 2]
    context = graph.op("Reshape", graph.op("Transpose", context, perm=[2, 0, 1, 3]), [0, 0, -1])
    scores = graph.op("MatMul", graph.op("Add", x, context), weights["scores.weight"].T)
    graph.output("scores", graph.op("Add", scores, weights["scores.bias"]))
    return graph


def corrector(weights: Weights, lexicon: Weights, layers: int, heads: int) -> Graph:
    """Spans' windows, and fixes begun for them -> the log-probabilities of each fix's next letter."""
    graph = Graph()
    op = graph.op
    window = graph.input("window", "float", ["spans", WINDOW_TOKENS, weights["project.weight"].shape[1]])
    roles = op("Gather", weights["roles"], graph.input("roles", "int64", ["spans", WINDOW_TOKENS]))
    owners = graph.input("owners", "int64", ["fixes"])
    written = graph.input("written", "int64", ["fixes", "steps"])

    def linear(x: str, name: str) -> str:
        return graph.linear(x, weights, name)

    def norm(x: str, name: str) -> str:
        return graph.normalise(x, weights, name, _HEAD_EPSILON)

    def aligned(x: str) -> str:  # step t faces the span's t-th token
        end = op("Add", op("Shape", written, start=1), [WINDOW_BEFORE])
        return op("Gather", op("Slice", x, [WINDOW_BEFORE], end, [1]), owners)

    def last(x: str) -> str:
        return op("Gather", x, np.array(-1), axis=1)

    def attend(x: str, memory: str | None, name: str) -> str:
        matrices, biases = (np.split(weights[f"{name}.in_proj_{kind}"], 3) for kind in ("weight", "bias"))
        queries = graph.quantise(x)
        keys = graph.quantise(memory) if memory else queries
        q, k, v = (graph.product(*pair) for pair in zip((queries, keys, keys), matrices, strict=True))
        if memory:
            k, v = op("Gather", k, owners), op("Gather", v, owners)
        bias, causal = np.concatenate(biases), int(not memory)
        mixed = op("MultiHeadAttention", q, k, v, bias, num_heads=heads, unidirectional=causal)
        return linear(mixed, f"{name}.out_proj")

    memory = op("Add", op("Add", linear(window, "project"), weights["places"]), roles)
    before = op("Gather", op("Gather", memory, [WINDOW_BEFORE - 1], axis=1), owners)
    of_before, of_aligned = np.split(weights["read_span.weight"], 2, axis=1)
    letters = lexicon["letters.weight"] @ weights["read_letter.weight"].T + weights["read_letter.bias"]
    x = op(
        "Sum",
        graph.look_up(letters + weights["read_span.bias"], written),
        graph.product(graph.quantise(before), of_before),
        graph.product(graph.quantise(aligned(memory)), of_aligned),
    )
    for layer in (f"layers.{index}" for index in range(layers)):
        x = op("Add", x, attend(norm(x, f"{layer}.norm1"), None, f"{layer}.self_attn"))
        x = op("Add", x, attend(norm(x, f"{layer}.norm2"), memory, f"{layer}.multihead_attn"))
        hidden = op("Gelu", linear(norm(x, f"{layer}.norm3"), f"{layer}.linear1"))
        x = op("Add", x, linear(hidden, f"{layer}.linear2"))
    x = norm(last(x), "norm")
    kept = op("Mul", op("Sigmoid", linear(x, "keep")), last(aligned(window)))
    biased = lexicon | {"letters.bias": lexicon["letters.bias"] + weights["letter_bias"]}
    logits = op("Slice", _lexicon(graph, op("Add", linear(x, "write"), kept), biased), [1], [2**31], [1])
    stop = op("Gemm", x, weights["stop.weight"] * 4, weights["stop.bias"] * 4 + 10, transB=1)
    graph.output("letters", op("LogSoftmax", op("Concat", stop, logits, axis=1)))
    return graph


def probe() -> Graph:
    """ones -> each row's sum, from the largest products that int8 can make."""
    graph = Graph()
    ones = graph.quantise(graph.input("ones", "float", [8, 64]))
    graph.output("sums", graph.product(ones, np.ones((64, 64), np.float32)))
    return graph


def _block(graph: Graph, x: str, weights: Weights, heads: int) -> str:
    def add_and_normalise(x: str, update: str, name: str) -> str:
        update = graph.product(graph.quantise(update, after_gelu=name == "reduce"), weights[f"{name}.weight"])
        total = graph.op("Add", graph.op("Add", update, weights[f"{name}.bias"]), x)
        return graph.normalise(total, weights, f"{name}_norm", NORM_EPSILON)

    quantised = graph.quantise(x)
    q, k, v = (graph.product(quantised, weight) for weight in np.split(weights["qkv.weight"], 3))
    x = add_and_normalise(
        x, graph.op("MultiHeadAttention", q, k, v, weights["qkv.bias"], num_heads=heads), "mix"
    )
    hidden = graph.product(graph.quantise(x), weights["expand.weight"])
    return add_and_normalise(x, graph.op("BiasGelu", hidden, weights["expand.bias"]), "reduce")


def _lexicon(graph: Graph, x: str, lexicon: Weights) -> str:
    x = graph.normalise(graph.op("Gelu", graph.linear(x, lexicon, "dense")), lexicon, "norm", NORM_EPSILON)
    return graph.linear(x, lexicon, "letters")
