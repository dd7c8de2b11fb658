// Never runs the task twice at once. All the calls made during a run are served by one more run.
export function coalesced(task) {
  let latest = Promise.resolve();
  let waiting = false;

  function run() {
    waiting = false;
    return task();
  }

  function call() {
    if (!waiting) latest = latest.then(run, run);
    waiting = true;
    return latest;
  }

  return Object.assign(call, { settled: () => latest });
}
