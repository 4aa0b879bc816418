import type { ToolOutput } from './wire.js';

/** Changes some of what a running call shows. */
export type Report = (change: Pick<ToolOutput, 'progress' | 'question'>) => void;

/**
 * A call as the series of outputs that the AI SDK streams: its start, its progress and questions,
 * and its end. `common` is the first, and is part of each but the last. A slow reader gets only the latest.
 */
export async function* callOutputs(
  common: ToolOutput,
  call: (report: Report) => Promise<ToolOutput>,
): AsyncGenerator<ToolOutput> {
  // The first output moves the part on from "approved", which shows that the call has begun.
  let latest = common;
  let sent: ToolOutput | undefined;
  let hasEnded = false;
  let wake = (): void => {};
  const outcome = call((change) => {
    latest = { ...latest, ...change };
    wake();
  });
  const end = (): void => {
    hasEnded = true;
    wake();
  };
  outcome.then(end, end);

  while (!hasEnded) {
    if (latest !== sent) yield (sent = latest);
    else await new Promise<void>((resolve) => (wake = resolve));
  }
  yield await outcome;
}
