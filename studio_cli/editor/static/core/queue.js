/** Keeps the page's edits in order. */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let unanswered = 0;

/** Resolves once every edit so far has been answered. */
export async function editsSettled() {
  // One edit's answer may lead to the next.
  do {
    await queue;
    await new Promise((resolve) => setTimeout(resolve));
  } while (unanswered > 0);
}

/**
 * Runs an edit after all earlier ones.
 * @template T
 * @param {() => Promise<T>} work
 */
export function enqueue(work) {
  unanswered += 1;
  const done = queue.then(work).finally(() => (unanswered -= 1));
  queue = done.catch(() => {});
  return done;
}
