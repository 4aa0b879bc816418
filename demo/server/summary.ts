import type { Snapshot } from './sample-data.ts';

/** A snapshot in words, for a model and for hosts that show no apps. */
export function summaryOf({ view, metrics }: Snapshot): string {
  const figures = metrics.map(({ label, value, unit }) => `${label} ${value}${unit}`).join(', ');
  return `Sample data for ${view.service}, last ${view.range}, ${view.replicas} replicas: ${figures}.`;
}
