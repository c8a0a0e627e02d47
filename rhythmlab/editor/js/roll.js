// The chart as the page knows it, and where each part of it lies on the canvas.

/** @typedef {{time: number, end: number, lane: number, isSelected: boolean}} Note A tap's end is NaN.
 * @typedef {object} ChartMessage What `timeline.py` sends.
 * @property {DataView} notes Rows of time, end and lane.
 * @property {DataView} segments Rows of first beat, start time and pace.
 * @property {[number, number][]} tempo Each as [beat, BPM].
 * @property {[number, number][]} mines
 * @property {string[]} lanes Their names.
 * @property {string[][]} keys
 * @property {number[]} difficulty For equal stretches of the song.
 * @property {string} rating
 * @property {number} measure
 * @property {number} length Seconds.
 * @typedef {{music: string, duration: number, lag: number, peaks: DataView, treble: DataView,
 *   peaks_a_second: number}} SongMessage With no `music`, the beats are counted aloud. `lag` is the
 * seconds by which the music is later than the notes, and so starts earlier. */

export const GUTTER = 68;
export const OVERVIEW = { top: 0, bottom: 44 };
export const RULER = { top: 48, bottom: 68 };
export const TEMPO = { top: 68, bottom: 92 };
export const WAVE = { top: 92, bottom: 156 };
const MOST_PIXELS_A_SECOND = 3000;

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @param {DataView} data */
export const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);

/** @param {DataView} data @param {number} width */
function rowsOf(data, width) {
  const values = new Float64Array(bytesOf(data).slice().buffer);
  const row = (/** @type {number} */ i) => values.subarray(i * width, (i + 1) * width);
  return Array.from({ length: values.length / width }, (_, i) => row(i));
}

export class PianoRoll {
  /** @type {Note[]} */
  notes = [];
  /** @type {Float64Array[]} */
  #segments = [];
  /** The song time at the left edge. */
  left = -0.25;
  pixelsASecond = 100;
  width = 800;
  /** The song time from which it plays and pastes. */
  cursor = 0;
  /** The grid cuts each beat into this many. */
  parts = 2;

  /** @param {ChartMessage} chart */
  constructor(chart) {
    this.chart = chart;
  }

  /** @param {ChartMessage} chart @param {number[]} selected */
  show(chart, selected) {
    this.chart = chart;
    this.#segments = rowsOf(chart.segments, 3);
    this.notes = rowsOf(chart.notes, 3).map(([time, end, lane]) => {
      return { time, end, lane, isSelected: false };
    });
    for (const row of selected) this.notes[row].isSelected = true;
  }

  get selection() {
    return this.notes.filter((note) => note.isSelected);
  }

  get laneHeight() {
    return clamp(Math.floor(220 / this.chart.lanes.length), 18, 48);
  }

  get height() {
    return WAVE.bottom + this.laneHeight * this.chart.lanes.length + 4;
  }

  /** The seconds that fit on the canvas. */
  get span() {
    return (this.width - GUTTER) / this.pixelsASecond;
  }

  /** @param {number} time */
  x(time) {
    return GUTTER + (time - this.left) * this.pixelsASecond;
  }

  /** The middle of a lane. @param {number} lane */
  y(lane) {
    return WAVE.bottom + (lane + 0.5) * this.laneHeight;
  }

  /** @param {number} x */
  timeAtX(x) {
    return this.left + (x - GUTTER) / this.pixelsASecond;
  }

  /** @param {number} y */
  laneAtY(y) {
    return clamp(Math.floor((y - WAVE.bottom) / this.laneHeight), 0, this.chart.lanes.length - 1);
  }

  /** @param {number} beat */
  timeAt(beat) {
    const [first, start, pace] = this.#segments[this.#lastSegment((row) => row[0] < beat)];
    return start + ((beat - first) * 60) / pace;
  }

  /** @param {number} time */
  beatAt(time) {
    const [first, start, pace] = this.#segments[this.#lastSegment((row) => row[1] <= time)];
    return first + ((time - start) * pace) / 60;
  }

  /** The beat of the grid line nearest to `time`, but not before the song. @param {number} time */
  snap(time) {
    const earliest = Math.ceil(this.beatAt(0) * this.parts - 1e-6);
    return Math.max(Math.round(this.beatAt(time) * this.parts), earliest) / this.parts;
  }

  /** `time`, moved by a number of beats. @param {number} time @param {number} beats */
  shifted(time, beats) {
    return beats && !Number.isNaN(time) ? this.timeAt(this.beatAt(time) + beats) : time;
  }

  /** @param {number} left */
  scrollTo(left) {
    const first = Math.min(0, this.notes[0]?.time ?? 0) - 24 / this.pixelsASecond;
    this.left = clamp(left, first, this.chart.length - this.span / 2);
  }

  /** Scroll, if `time` is out of view. @param {number} time */
  reveal(time) {
    const share = (time - this.left) / this.span;
    if (share < 0 || share > 0.94) this.scrollTo(time - 0.08 * this.span);
  }

  /** Zoom, so that the time at `x` stays there. @param {number} factor @param {number} x */
  zoom(factor, x) {
    const time = this.timeAtX(x);
    this.pixelsASecond = clamp(this.pixelsASecond * factor, 5, MOST_PIXELS_A_SECOND);
    this.scrollTo(time - (x - GUTTER) / this.pixelsASecond);
  }

  /** @param {(row: Float64Array) => boolean} hasBegun */
  #lastSegment(hasBegun) {
    let [low, high] = [0, this.#segments.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (hasBegun(this.#segments[middle])) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
