import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// The conda package of llama.cpp has no converter, and the usual one needs PyTorch. This one knows only SmolLM2.

interface Config {
  num_hidden_layers: number;
  max_position_embeddings: number;
  hidden_size: number;
  intermediate_size: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}

interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: string[] };
}

interface Tensor {
  shape: number[];
  data_offsets: [number, number];
}

export const sourceFiles = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

const ALIGNMENT = 32;
const valueTypes = { u32: 4, i32: 5, f32: 6, string: 8, array: 9 };
const tokenTypes = { normal: 1, control: 3 };
const F32_TENSOR = 0;

const tensorNames: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

const whole = (value: number): Buffer[] => [u32(valueTypes.u32), u32(value)];
const real = (value: number): Buffer[] => [u32(valueTypes.f32), Buffer.from(Float32Array.of(value).buffer)];
const text = (value: string): Buffer[] => [u32(valueTypes.string), string(value)];
const list = (type: number, items: Buffer[]): Buffer[] => [
  u32(valueTypes.array),
  u32(type),
  u64(items.length),
  Buffer.concat(items),
];

function metadata(config: Config, { model, added_tokens }: Tokenizer, template: string): Record<string, Buffer[]> {
  const tokens = Object.entries(model.vocab).sort(([, a], [, b]) => a - b);
  const control = new Set(added_tokens.map(({ id }) => id));
  const kinds = tokens.map(([, id]) => u32(control.has(id) ? tokenTypes.control : tokenTypes.normal));
  return {
    "general.architecture": text("llama"),
    "llama.block_count": whole(config.num_hidden_layers),
    "llama.context_length": whole(config.max_position_embeddings),
    "llama.embedding_length": whole(config.hidden_size),
    "llama.feed_forward_length": whole(config.intermediate_size),
    "llama.attention.head_count": whole(config.num_attention_heads),
    "llama.attention.head_count_kv": whole(config.num_key_value_heads),
    "llama.attention.layer_norm_rms_epsilon": real(config.rms_norm_eps),
    "llama.rope.freq_base": real(config.rope_theta),
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text("smollm"),
    "tokenizer.ggml.tokens": list(
      valueTypes.string,
      tokens.map(([token]) => string(token)),
    ),
    "tokenizer.ggml.token_type": list(valueTypes.i32, kinds),
    "tokenizer.ggml.merges": list(valueTypes.string, model.merges.map(string)),
    "tokenizer.ggml.bos_token_id": whole(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": whole(config.eos_token_id),
    "tokenizer.chat_template": text(template),
  };
}

function ggufName(name: string): string {
  const layer = /layers\.(\d+)/.exec(name)?.[1];
  return `${layer ? `blk.${layer}.` : ""}${tensorNames[name.split(".").at(-2) ?? ""]}.weight`;
}

/** A bfloat16 is the upper half of a float32. Queries and keys pair neighbouring rows here, not a head's halves. */
function widen(source: Buffer, name: string, [rows = 1, columns = 1]: number[], headSize: number): Uint32Array {
  const isRotated = /[qk]_proj/.test(name);
  const values = new Uint32Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const from = isRotated ? row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2) : row;
    for (let column = 0; column < columns; column++) {
      values[row * columns + column] = source.readUInt16LE(2 * (from * columns + column)) << 16;
    }
  }
  return values;
}

/** Writes the model whose `sourceFiles` are in a folder as one GGUF file. */
export function convertToGguf(folder: string, destination: string): void {
  const json = <T>(name: string): T => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const config = json<Config>("config.json");
  const template = json<{ chat_template: string }>("tokenizer_config.json").chat_template;
  const fields = Object.entries(metadata(config, json("tokenizer.json"), template));

  const weights = readFileSync(join(folder, "model.safetensors"));
  const dataStart = 8 + Number(weights.readBigUInt64LE());
  const index: Record<string, Tensor> = JSON.parse(weights.toString("utf8", 8, dataStart));
  const tensors = Object.entries(index)
    .filter(([name]) => name !== "__metadata__")
    .sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0]);

  const header = Buffer.concat([
    ...[Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(fields.length)],
    ...fields.flatMap(([key, value]) => [string(key), ...value]),
    // Every tensor doubles in size, and each size is a multiple of the alignment.
    ...tensors.flatMap(([name, { shape, data_offsets }]) => [
      ...[string(ggufName(name)), u32(shape.length), ...shape.toReversed().map(u64)],
      ...[u32(F32_TENSOR), u64(2 * data_offsets[0])],
    ]),
  ]);
  const file = openSync(destination, "w");
  writeFileSync(file, Buffer.concat([header], Math.ceil(header.length / ALIGNMENT) * ALIGNMENT));
  for (const [name, { shape, data_offsets }] of tensors) {
    const source = weights.subarray(dataStart + data_offsets[0]);
    writeFileSync(file, widen(source, name, shape, config.hidden_size / config.num_attention_heads));
  }
  closeSync(file);
}
