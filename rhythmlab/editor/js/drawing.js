// Draws the timeline. It changes nothing.

import { GUTTER, OVERVIEW, RULER, TEMPO, WAVE, bytesOf, clamp } from "./roll.js";

/** @import {Note, PianoRoll, SongMessage} from "./roll.js"
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {object} Preview What a drag would do if it ended now.
 * @property {(note: Note) => Note} [change] Applies to each selected note.
 * @property {Note} [added]
 * @property {[number, number, number, number]} [box] Two times and two lanes.
 * @property {[number, number]} [tempo] A tempo change's old and new beat. */

const [NIGHT, DEEP, PAPER, MIST] = ["#14122b", "#221c47", "#f4f1ff", "#b3abdd"];
const [MINT, GOLD, LILAC, DUSK] = ["#6ff2c0", "#ffe08a", "#9a8ce0", "#3d3474"];
const LANE_COLOURS = ["#56c8ff", "#ffb340", "#ff5d8f"];

/** @param {Pen} pen @param {PianoRoll} roll @param {SongMessage} song @param {Preview} preview
 * @param {number | null} playing The song time that is being heard. */
export function drawTimeline(pen, roll, song, preview, playing) {
  const { width, height, laneHeight } = roll;
  fill(pen, NIGHT, 0, 0, width, height);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  write(pen, "song", MIST, GUTTER - 8, 13);
  write(pen, "difficulty", GOLD, GUTTER - 8, 31);
  write(pen, "measure", MIST, GUTTER - 8, middleOf(RULER));
  write(pen, "BPM", MIST, GUTTER - 8, middleOf(TEMPO));
  write(pen, "sound", MIST, GUTTER - 8, middleOf(WAVE));
  roll.chart.lanes.forEach((name, lane) => {
    write(pen, name, PAPER, GUTTER - 8, roll.y(lane));
    fill(pen, DEEP, GUTTER, roll.y(lane) - laneHeight / 2 + 1, width, laneHeight - 2);
  });
  pen.save();
  pen.beginPath();
  pen.rect(GUTTER, 0, width, height);
  pen.clip();
  drawOverview(pen, roll, song, playing ?? roll.cursor);
  pen.textAlign = "left";
  const { peaks, treble } = song;
  drawWave(pen, WAVE, peaksBetween(song, peaks, roll.left, roll.span, width - GUTTER), DUSK);
  drawWave(pen, WAVE, peaksBetween(song, treble, roll.left, roll.span, width - GUTTER), LILAC);
  drawGrid(pen, roll);
  drawTempo(pen, roll, preview);
  drawNotes(pen, roll, preview);
  drawLine(pen, roll, roll.cursor, MINT);
  if (playing !== null) drawLine(pen, roll, playing, PAPER);
  pen.restore();
}

/** @param {Pen} pen @param {string} colour @param {[number, number, number, number]} box */
function fill(pen, colour, ...box) {
  pen.fillStyle = colour;
  pen.fillRect(...box);
}

/** @param {Pen} pen @param {string} text @param {string} colour @param {number} x @param {number} y */
function write(pen, text, colour, x, y) {
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** @param {{top: number, bottom: number}} strip */
function middleOf({ top, bottom }) {
  return (top + bottom) / 2;
}

/** @param {SongMessage} song @param {DataView} levels @param {number} start @param {number} seconds
 * @param {number} columns */
function peaksBetween({ lag, peaks_a_second: perSecond }, levels, start, seconds, columns) {
  const peaks = bytesOf(levels);
  return Array.from({ length: columns }, (_, column) => {
    const first = Math.floor((start + lag + (column * seconds) / columns) * perSecond);
    let peak = peaks[first] ?? 0;
    for (let i = 1; i < (seconds / columns) * perSecond; i++) {
      peak = Math.max(peak, peaks[first + i] ?? 0);
    }
    return peak / 255;
  });
}

/** @param {Pen} pen @param {{top: number, bottom: number}} strip @param {number[]} heights
 * @param {string} colour */
function drawWave(pen, strip, heights, colour) {
  const [middle, half] = [middleOf(strip), (strip.bottom - strip.top) / 2 - 2];
  pen.fillStyle = colour;
  heights.forEach((peak, i) => pen.fillRect(GUTTER + i, middle - peak * half, 1, 2 * peak * half));
}

/** @param {Pen} pen @param {PianoRoll} roll @param {SongMessage} song @param {number} time */
function drawOverview(pen, roll, song, time) {
  const { length, difficulty, rating } = roll.chart;
  const [wide, { bottom }] = [roll.width - GUTTER, OVERVIEW];
  fill(pen, DEEP, GUTTER, 0, wide, bottom);
  drawWave(pen, OVERVIEW, peaksBetween(song, song.peaks, 0, length, wide), DUSK);
  pen.beginPath();
  difficulty.forEach((share, i) => {
    pen.lineTo(GUTTER + ((i + 0.5) * wide) / difficulty.length, bottom - 3 - share * (bottom - 8));
  });
  [pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [GOLD, 1.5, "round"];
  pen.stroke();
  const x = (/** @type {number} */ at) => GUTTER + clamp(at / length, 0, 1) * wide;
  const [from, to] = [x(roll.left), x(roll.left + roll.span)];
  fill(pen, "#f4f1ff22", from, 0, to - from, bottom);
  pen.strokeStyle = PAPER;
  pen.strokeRect(from + 1, 1, Math.max(to - from - 2, 1), bottom - 2);
  fill(pen, MINT, x(time) - 1, 0, 2, bottom);
  if (rating) {
    const size = pen.measureText(rating).width + 10;
    fill(pen, "#14122bcc", roll.width - size - 3, bottom - 19, size, 16);
    write(pen, rating, GOLD, roll.width - 8, bottom - 10);
  }
}

/** @param {Pen} pen @param {PianoRoll} roll */
function drawGrid(pen, roll) {
  const { measure } = roll.chart;
  const [first, last] = [roll.beatAt(roll.left), roll.beatAt(roll.left + roll.span)];
  const pixelsABeat = (roll.width - GUTTER) / Math.max(last - first, 1e-6);
  const labelStep = measure * 2 ** Math.max(0, Math.ceil(Math.log2(90 / (measure * pixelsABeat))));
  /** @type {[number, string, number][]} */
  const lines = [
    [1 / roll.parts, "#f4f1ff20", WAVE.top],
    [1, "#f4f1ff40", WAVE.top],
    [measure, "#f4f1ff80", WAVE.top],
    [labelStep, "#f4f1ff30", RULER.top],
  ];
  for (const [step, colour, top] of lines) {
    if (step * pixelsABeat < 4) continue;
    for (let i = Math.floor(first / step); i * step <= last; i++) {
      const time = roll.timeAt(i * step);
      const x = Math.round(roll.x(time));
      fill(pen, colour, x, top, 1, roll.height - top - 4);
      if (top !== RULER.top || time < 0) continue;
      const number = String((i * step) / measure + 1);
      write(pen, number, PAPER, x + 5, middleOf(RULER));
      write(pen, clockText(time), MIST, x + 12 + pen.measureText(number).width, middleOf(RULER));
    }
  }
}

/** @param {number} time */
export function clockText(time) {
  const whole = Math.max(Math.floor(time), 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {Pen} pen @param {PianoRoll} roll @param {Preview} preview */
function drawTempo(pen, roll, preview) {
  roll.chart.tempo.forEach(([beat, bpm], i) => {
    const x = roll.x(roll.timeAt(beat === preview.tempo?.[0] ? preview.tempo[1] : beat));
    const next = roll.chart.tempo[i + 1];
    if (x > roll.width || (next && roll.x(roll.timeAt(next[0])) < GUTTER)) return;
    const [text, left] = [String(Number(bpm.toFixed(2))), Math.max(x, GUTTER)];
    const size = pen.measureText(text).width + 12;
    const top = TEMPO.top + 2;
    fill(pen, x < GUTTER ? DEEP : "#4a3585", left, top, size, TEMPO.bottom - top - 2);
    fill(pen, "#b79cff", x - 1, top, 2, WAVE.bottom - top);
    write(pen, text, x < GUTTER ? MIST : PAPER, left + 6, middleOf(TEMPO));
  });
}

/** @param {Pen} pen @param {PianoRoll} roll @param {Preview} preview */
function drawNotes(pen, roll, { change, added, box }) {
  pen.textAlign = "center";
  for (const [time, lane] of roll.chart.mines) {
    if (Math.abs(roll.x(time)) < roll.width) write(pen, "✕", MIST, roll.x(time), roll.y(lane));
  }
  for (const note of roll.notes) if (!note.isSelected) drawNote(pen, roll, note);
  for (const note of roll.selection) drawNote(pen, roll, change?.(note) ?? note);
  if (added) drawNote(pen, roll, added);
  if (box) {
    const [x, y] = [roll.x(box[0]), roll.y(box[2] - 0.5)];
    const [wide, high] = [roll.x(box[1]) - x, roll.y(box[3] + 0.5) - y];
    fill(pen, "#f4f1ff22", x, y, wide, high);
    [pen.strokeStyle, pen.lineWidth] = [PAPER, 1];
    pen.strokeRect(x, y, wide, high);
  }
}

/** @param {Pen} pen @param {PianoRoll} roll @param {Note} note */
function drawNote(pen, roll, { time, end, lane, isSelected }) {
  const [head, tail, y] = [roll.x(time), roll.x(end > time ? end : time), roll.y(lane)];
  if (tail < GUTTER - 12 || head > roll.width + 12) return;
  const half = Math.min(roll.laneHeight / 2 - 3, 13);
  const thick = clamp(roll.pixelsASecond / 20, 1.5, 5);
  const colour = LANE_COLOURS[lane % LANE_COLOURS.length];
  pen.beginPath();
  if (tail > head) {
    fill(pen, `${colour}99`, head, y - half / 2, tail - head, half);
    pen.roundRect(tail - 2, y - 0.7 * half, 4, 1.4 * half, 2);
  }
  pen.roundRect(head - thick, y - half, 2 * thick, 2 * half, 3);
  pen.fillStyle = colour;
  pen.strokeStyle = isSelected ? "#fff" : NIGHT;
  pen.lineWidth = isSelected ? 5 : 2;
  pen.stroke();
  pen.fill();
}

/** @param {Pen} pen @param {PianoRoll} roll @param {number} time @param {string} colour */
function drawLine(pen, roll, time, colour) {
  const x = roll.x(time);
  fill(pen, colour, x - 1, WAVE.top, 2, roll.height - WAVE.top - 4);
  pen.beginPath();
  pen.moveTo(x - 6, WAVE.top);
  pen.lineTo(x + 6, WAVE.top);
  pen.lineTo(x, WAVE.top + 9);
  pen.fill();
}
