const WIDTH = 30;
const LOGGED_EVERY = 25;
const CLEAR_LINE = "\r\u001b[2K";

export interface ProgressBar {
  show(done: number, total: number): void;
  /** Prints a line, unless it is the same as the last. */
  say(message: string): void;
  clear(): void;
}

/** Draws only on a terminal, so that pipes stay clean. With `logs`, a log gets a line now and then. */
export function progressBar(
  stream: Pick<NodeJS.WriteStream, "isTTY" | "write">,
  unit: string,
  { logs = false } = {},
): ProgressBar {
  let said = "";
  const draw = (text: string): void => void (stream.isTTY && stream.write(CLEAR_LINE + text));
  return {
    show(done, total): void {
      const filled = "█".repeat(Math.floor((done / total) * WIDTH));
      draw(`${filled.padEnd(WIDTH, "░")} ${done}/${total} ${unit}`);
      if (logs && !stream.isTTY && done % LOGGED_EVERY === 0) stream.write(`${done}/${total} ${unit}\n`);
    },
    say(message): void {
      draw("");
      if (message !== said) stream.write(`${message}\n`);
      said = message;
    },
    clear: () => draw(""),
  };
}
