// @ts-check
// Keeps clicks from going astray while the window is drawn anew under the mouse.

const doubleClickMs = 500;

/** Makes the second click of a double click do nothing to a control of the class "once", or to the one that has taken its place. */
export function ignoreDoubleClicks() {
  /** @type {MouseEvent?} */
  let first = null;
  document.addEventListener('click', (event) => {
    if (event.detail === 0) return; // it came from a key
    const isSecond = first && event.timeStamp - first.timeStamp < doubleClickMs && Math.hypot(event.x - first.x, event.y - first.y) < 5;
    if (isSecond) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      first = event.target instanceof Element && event.target.closest('.once') ? event : null;
    }
  }, true);
}

/** Returns a function that draws, but not while a control is pressed, which would lose its click. @param {() => void} draw */
export function unlessPressed(draw) {
  let isPressed = false;
  document.onpointerdown = (event) => {
    if (event.button !== 0 || !(event.target instanceof Element) || !event.target.closest('button, input')) return;
    isPressed = true;
    const release = () => {
      clearTimeout(longest);
      document.onpointerup = null;
      isPressed = false;
      draw();
    };
    const longest = setTimeout(release, 2000); // it may be let go outside the window
    document.onpointerup = () => setTimeout(release);
  };
  return () => isPressed || draw();
}
