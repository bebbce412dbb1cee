/** Settings for fast-check: seeded and quick, unless PROPERTY_RUNS and PROPERTY_SEED ask for more. */
export const propertyRuns = {
  numRuns: Number(process.env.PROPERTY_RUNS ?? 60),
  seed: Number(process.env.PROPERTY_SEED ?? 1),
};
