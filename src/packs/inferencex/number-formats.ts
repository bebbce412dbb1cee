const FORMATS: [RegExp, number][] = [
  [/fp4|int4|w4a|awq|gptq/i, 4],
  [/fp6|int6/i, 6],
  [/fp8|int8|w8a/i, 8],
  [/bf16|fp16|float16|^half$/i, 16],
  [/fp32|float32/i, 32],
];

/** The bits of the number format that a word names, as in `fp8_e4m3` or `Model-NVFP4`; null if it names none. */
export function bitsOf(word: string | null | undefined): number | null {
  return FORMATS.find(([format]) => format.test(word ?? ""))?.[1] ?? null;
}
