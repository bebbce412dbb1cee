const WIDTH = 30;
const CLEAR_LINE = "\r\u001b[2K";

export interface ProgressBar {
  show(done: number, total: number): void;
  clear(): void;
}

/** Draws only on a terminal, so that logs and pipes stay clean. */
export function progressBar(stream: Pick<NodeJS.WriteStream, "isTTY" | "write">, unit: string): ProgressBar {
  const draw = (text: string): void => void (stream.isTTY && stream.write(CLEAR_LINE + text));
  return {
    show(done, total): void {
      const filled = "█".repeat(Math.floor((done / total) * WIDTH));
      draw(`${filled.padEnd(WIDTH, "░")} ${done}/${total} ${unit}`);
    },
    clear: () => draw(""),
  };
}
