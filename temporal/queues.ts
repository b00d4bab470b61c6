/** The queue that only one worker of a pool polls. */
export function ownQueue(queue: string, worker: string): string {
  return `${queue}@${worker}`;
}
