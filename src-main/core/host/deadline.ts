// `setTimeout` fires at once when given a longer delay.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function setDeadline(onReached: () => void, timeoutMs: number): NodeJS.Timeout {
  return setTimeout(onReached, Math.min(timeoutMs, LONGEST_TIMER_MS));
}
