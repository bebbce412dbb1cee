import { z } from "zod";

/** The policy's `submission` section: where benchmark configs live and how they are launched. */
export const layoutSchema = z.looseObject({});
export type Layout = z.infer<typeof layoutSchema>;
