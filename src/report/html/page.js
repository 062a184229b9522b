/* global drawTrace, drawWeights, drawSigns, drawGraph, drawTiling */

/** @type {Record<string, (figure: HTMLElement, data: any) => void>} */
const PAINTERS = {trace: drawTrace, weights: drawWeights, signs: drawSigns, graph: drawGraph, tiling: drawTiling};

for (const figure of document.querySelectorAll('figure')) {
  PAINTERS[figure.className](figure, JSON.parse(figure.dataset.figure || ''));
}
