/** Fetches the pictures of documents and templates, a few at a time. */

/** The server is slow to draw these. A browser has six connections to it, and assets need some too. */
const MAX_LOADING = 2;

/** @type {WeakMap<HTMLImageElement, string>} */
const addresses = new WeakMap();
/** @type {Set<HTMLImageElement>} */
const waiting = new Set();
let loading = 0;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(target);
    waiting.add(/** @type {HTMLImageElement} */ (target));
    loadNext();
  }
});

/**
 * Gives an image its address once it has been in view and its turn comes. A later address replaces one that still waits.
 * @param {HTMLImageElement} image
 * @param {string} address
 */
export function loadPicture(image, address) {
  addresses.set(image, address);
  observer.observe(image);
}

async function loadNext() {
  const images = [...waiting];
  // A dialog covers the rest of the page, so its pictures come first.
  const image = images.find((each) => each.closest("dialog[open]")) ?? images[0];
  if (!image || loading === MAX_LOADING) return;
  waiting.delete(image);
  loading += 1;
  image.src = addresses.get(image) ?? "";
  // The image's own listener deals with a failure.
  await Promise.allSettled([image.decode()]);
  loading -= 1;
  loadNext();
}
