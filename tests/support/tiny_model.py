"""Writes a GGUF model that recites one text, whatever it is asked.

    tiny_model.py FILE TEXT

It is a one-layer Llama whose attention and feed-forward weights are zero, so each token depends
only on the one before. The text is cut into tokens, and each of them points to the next.
"""
import struct
import sys

WIDTH, PIECE, ALIGNMENT = 64, 24, 32
NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6
UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY = 4, 5, 6, 7, 8, 9
END_OF_TEXT = 2


def encode(kind, value):
    if kind == STRING:
        return struct.pack("<Q", len(value.encode())) + value.encode()
    return struct.pack({UINT32: "<I", INT32: "<i", FLOAT32: "<f", BOOL: "?"}[kind], value)


def setting(key, kind, value):
    if not isinstance(value, list):
        return encode(STRING, key) + encode(UINT32, kind) + encode(kind, value)
    items = b"".join(encode(kind, item) for item in value)
    return encode(STRING, key) + struct.pack("<IIQ", ARRAY, kind, len(value)) + items


def padded(data):
    return data + bytes(-len(data) % ALIGNMENT)


def axis(number, length):
    return [length * (position == number) for position in range(WIDTH)]


def weights(token_count, recited):
    """Every other token lies on axis 0, and the n-th recited one on axis n."""
    embedding = [axis(0, 1.0)] * token_count
    output = [axis(0, 0.0)] * token_count
    for step, token in enumerate(recited + [END_OF_TEXT]):
        output[token] = axis(step, 10.0)
        embedding[token] = axis(step + 1, 1.0)
    tensors = {"token_embd": embedding, "output": output}
    for name in "output_norm", "blk.0.attn_norm", "blk.0.ffn_norm":
        tensors[name] = [[1.0] * WIDTH]
    for name in "attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down".split():
        tensors["blk.0." + name] = [[0.0] * WIDTH] * WIDTH
    return tensors


def main():
    path, text = sys.argv[1:]
    pieces = [text[at:at + PIECE].replace(" ", "\u2581") for at in range(0, len(text), PIECE)]
    assert len(set(pieces)) == len(pieces) < WIDTH - 1
    tokens = ["<unk>", "<s>", "</s>"] + [f"<0x{byte:02X}>" for byte in range(256)] + pieces
    kinds = [UNKNOWN, CONTROL, CONTROL] + [BYTE] * 256 + [NORMAL] * len(pieces)
    settings = [
        setting("general.architecture", STRING, "llama"),
        setting("llama.context_length", UINT32, 32768),
        setting("llama.embedding_length", UINT32, WIDTH),
        setting("llama.feed_forward_length", UINT32, WIDTH),
        setting("llama.block_count", UINT32, 1),
        setting("llama.attention.head_count", UINT32, 1),
        setting("llama.attention.layer_norm_rms_epsilon", FLOAT32, 1e-5),
        setting("tokenizer.ggml.model", STRING, "llama"),
        setting("tokenizer.ggml.add_space_prefix", BOOL, False),
        setting("tokenizer.ggml.tokens", STRING, tokens),
        setting("tokenizer.ggml.scores", FLOAT32, [0.0] * len(tokens)),
        setting("tokenizer.ggml.token_type", INT32, kinds),
    ]
    tensors = weights(len(tokens), list(range(len(tokens) - len(pieces), len(tokens))))
    header = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(settings)) + b"".join(settings)
    data = b""
    for name, rows in tensors.items():
        header += encode(STRING, name + ".weight")
        header += struct.pack("<IQQIQ", 2, WIDTH, len(rows), 0, len(data))
        data += padded(b"".join(struct.pack(f"<{WIDTH}f", *row) for row in rows))
    with open(path, "wb") as model:
        model.write(padded(header) + data)


main()
