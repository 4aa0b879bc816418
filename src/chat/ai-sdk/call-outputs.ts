import type { ToolOutput } from './wire.js';

export type Report = (change: Pick<ToolOutput, 'progress' | 'question'>) => void;

/**
 * Streams a tool call as AI SDK outputs: `common` first, then `common` with each progress update or
 * elicitation, then the final output. A slow reader gets only the latest.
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
