/* global drawTrace, drawPrintedPlay, drawGame, drawWeights, drawSigns, drawGraph, drawTiling, addFilter, openTarget */
/* exported drawPage */

/**
 * @param {HTMLElement} figure
 * @returns {any}
 */
function dataOf(figure) {
  return JSON.parse(figure.dataset.figure || '');
}

/** Paper has no folds and no buttons, so it gets every proof and every step of each play. */
function prepareForPrinting() {
  /** @type {HTMLDetailsElement[]} */
  let unfolded = [];
  window.addEventListener('beforeprint', () => {
    const folds = /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll('.claim, .claim details:not(.play)'));
    unfolded = unfolded.concat([...folds].filter((fold) => !fold.open));
    for (const fold of unfolded) fold.open = true;
    for (const figure of document.querySelectorAll('figure')) {
      if (figure.className === 'trace' && !figure.querySelector('.strip')) drawPrintedPlay(figure, dataOf(figure));
    }
  });
  window.addEventListener('afterprint', () => {
    for (const fold of unfolded.splice(0)) fold.open = false;
  });
}

function drawPage() {
  /** @type {Record<string, (figure: HTMLElement, data: any) => void>} */
  const painters = {trace: drawTrace, game: drawGame, weights: drawWeights, signs: drawSigns, graph: drawGraph, tiling: drawTiling};
  for (const figure of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('figure[data-figure]'))) {
    painters[figure.className](figure, dataOf(figure));
  }
  const contents = document.querySelector('.contents');
  if (contents) addFilter(contents);
  const followHash = () => openTarget(new URLSearchParams(`id=${location.hash.slice(1)}`).get('id') || '');
  window.addEventListener('hashchange', followHash);
  // A link to where the reader already is changes no hash.
  document.addEventListener('click', ({target}) => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) setTimeout(followHash);
  });
  followHash();
  prepareForPrinting();
}
