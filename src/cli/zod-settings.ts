import { config } from "zod";

// Zod would compile a parser for each schema. The command uses most schemas once, so that only costs time.
config({ jitless: true });
