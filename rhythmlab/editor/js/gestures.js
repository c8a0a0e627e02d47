// What the mouse or a finger does. A drag is drawn here at once, and sent to Python when it ends.

import { GUTTER, OVERVIEW, TEMPO, WAVE, clamp } from "./roll.js";

/** @import {Note, PianoRoll} from "./roll.js"
 * @import {Preview} from "./drawing.js"
 * @import {Timeline} from "./timeline.js"
 * @typedef {{x: number, y: number, adds: boolean, reach: number}} Press `reach` is in pixels.
 * @typedef {object} Gesture
 * @property {(x: number, y: number) => Preview} drag
 * @property {(wasDragged: boolean) => void} end */

const TEMPO_LABEL_WIDTH = 44;

/** The note at a point, and whether the point is on the end of its hold.
 * @param {PianoRoll} roll @param {Press} press */
export function noteAt(roll, { x, y, reach }) {
  if (y < WAVE.bottom || x < GUTTER) return null;
  const lane = roll.laneAtY(y);
  /** @type {{note: Note, isEnd: boolean} | null} */
  let found = null;
  let nearest = reach;
  for (const note of roll.notes) {
    if (note.lane !== lane) continue;
    const [toHead, toEnd] = [x - roll.x(note.time), roll.x(note.end) - x];
    if (toHead > 0 && toEnd > 0) found ??= { note, isEnd: false };
    if (Math.abs(toHead) < nearest) [found, nearest] = [{ note, isEnd: false }, Math.abs(toHead)];
    if (Math.abs(toEnd) < nearest) [found, nearest] = [{ note, isEnd: true }, Math.abs(toEnd)];
  }
  return found;
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {(note: Note) => boolean} isWanted */
export function select(roll, timeline, isWanted) {
  for (const note of roll.notes) note.isSelected = isWanted(note);
  timeline.send("select", { places: roll.selection.map(({ time, lane }) => [time, lane]) });
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {number} beat @param {number} lane */
export function place(roll, timeline, beat, lane, until = beat) {
  for (const note of roll.notes) note.isSelected = false;
  roll.notes.push(newNote(roll, beat, until, lane));
  timeline.send("place", { beat, lane, until });
}

/** @param {PianoRoll} roll @param {Timeline} timeline */
export function removeSelection(roll, timeline) {
  roll.notes = roll.notes.filter((note) => !note.isSelected);
  timeline.send("delete");
}

/** Move the selection as far as it can go. @param {PianoRoll} roll @param {Timeline} timeline
 * @param {number} beats @param {number} lanes */
export function moveSelection(roll, timeline, beats, lanes) {
  const step = allowedMove(roll, beats, lanes);
  if (!step.beats && !step.lanes) return;
  for (const note of roll.selection) Object.assign(note, moved(roll, note, step));
  timeline.send("move", step);
}

/** The gesture that a press starts. @param {PianoRoll} roll @param {Timeline} timeline @param {Press} press
 * @returns {Gesture} */
export function gestureAt(roll, timeline, press) {
  if (press.y < OVERVIEW.bottom) return scrolling(roll, timeline, press);
  if (timeline.isReadOnly) return panning(roll, timeline, press);
  if (press.y >= TEMPO.top && press.y < TEMPO.bottom) return changingTempo(roll, timeline, press);
  if (press.y < TEMPO.top) return panning(roll, timeline, press);
  const found = noteAt(roll, press);
  if (!found) return drawingOrSelecting(roll, timeline, press);
  const { note, isEnd } = found;
  if (press.adds) select(roll, timeline, (other) => other.isSelected !== (other === note));
  else if (!note.isSelected) select(roll, timeline, (other) => other === note);
  return isEnd ? resizing(roll, timeline, note) : moving(roll, timeline, note, press);
}

/** @param {PianoRoll} roll @param {number} beat @param {number} until @param {number} lane */
function newNote(roll, beat, until, lane) {
  const end = until > beat ? roll.timeAt(until) : NaN;
  return { time: roll.timeAt(beat), end, lane, isSelected: false };
}

/** @param {PianoRoll} roll @param {number} beats @param {number} lanes */
function allowedMove(roll, beats, lanes) {
  let [first, top, bottom] = [Infinity, Infinity, -Infinity];
  for (const { time, lane } of roll.selection) {
    [first, top, bottom] = [Math.min(first, time), Math.min(top, lane), Math.max(bottom, lane)];
  }
  if (first === Infinity) return { beats: 0, lanes: 0 };
  const room = Math.floor((roll.beatAt(first) - roll.beatAt(0)) * roll.parts + 1e-3) / roll.parts;
  return {
    beats: Math.max(beats, -Math.max(room, 0)),
    lanes: clamp(lanes, -top, roll.chart.lanes.length - 1 - bottom),
  };
}

/** @param {PianoRoll} roll @param {Note} note @param {{beats: number, lanes: number}} step */
function moved(roll, note, { beats, lanes }) {
  const [time, end] = [roll.shifted(note.time, beats), roll.shifted(note.end, beats)];
  return { ...note, time, end, lane: note.lane + lanes };
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {Note} note @param {Press} press
 * @returns {Gesture} */
function moving(roll, timeline, { time, lane }, press) {
  const grabbed = roll.timeAtX(press.x);
  let step = { beats: 0, lanes: 0 };
  return {
    drag(x, y) {
      const seconds = roll.timeAtX(x) - grabbed;
      // A note that is only moved to another lane keeps its time, even off the grid.
      const isSideways = Math.abs(seconds) * roll.pixelsASecond > 4;
      const beats = isSideways ? roll.snap(time + seconds) - roll.beatAt(time) : 0;
      step = allowedMove(roll, Math.abs(beats) < 1e-3 ? 0 : beats, roll.laneAtY(y) - lane);
      return { change: (note) => moved(roll, note, step) };
    },
    end(wasDragged) {
      if (wasDragged) moveSelection(roll, timeline, step.beats, step.lanes);
      else if (!press.adds && roll.selection.length > 1) {
        select(roll, timeline, (note) => note.time === time && note.lane === lane);
      }
    },
  };
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {Note} note @returns {Gesture} */
function resizing(roll, timeline, { end }) {
  let beats = 0;
  const change = (/** @type {Note} */ note) => ({ ...note, end: roll.shifted(note.end, beats) });
  return {
    drag(x) {
      beats = roll.snap(roll.timeAtX(x)) - roll.beatAt(end);
      return { change };
    },
    end() {
      if (Math.abs(beats) < 1e-3) return;
      for (const note of roll.selection) Object.assign(note, change(note));
      timeline.send("resize", { beats });
    },
  };
}

/** A drag along one lane draws a hold. Across lanes, on the sound, or with Shift, it selects.
 * @param {PianoRoll} roll @param {Timeline} timeline @param {Press} press @returns {Gesture} */
function drawingOrSelecting(roll, timeline, press) {
  const [start, lane] = [roll.timeAtX(press.x), roll.laneAtY(press.y)];
  const isOnSound = press.y < WAVE.bottom;
  let [from, to] = [start, start];
  /** @type {Preview["box"]} */
  let box;
  return {
    drag(x, y) {
      [from, to] = [Math.min(start, roll.timeAtX(x)), Math.max(start, roll.timeAtX(x))];
      const other = roll.laneAtY(y);
      if (isOnSound) box = [from, to, 0, roll.chart.lanes.length - 1];
      else if (box || press.adds || other !== lane) {
        box = [from, to, Math.min(lane, other), Math.max(lane, other)];
      }
      return box ? { box } : { added: newNote(roll, roll.snap(from), roll.snap(to), lane) };
    },
    end() {
      if (box) {
        const [, , top, bottom] = box;
        const isInside = (/** @type {Note} */ note) =>
          from <= note.time && note.time <= to && top <= note.lane && note.lane <= bottom;
        select(roll, timeline, (note) => isInside(note) || (press.adds && note.isSelected));
      } else if (isOnSound) timeline.moveCursor(roll.timeAt(roll.snap(start)));
      else if (!press.adds) place(roll, timeline, roll.snap(from), lane, roll.snap(to));
    },
  };
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {Press} press @returns {Gesture} */
function scrolling(roll, timeline, press) {
  const timeAt = (/** @type {number} */ x) =>
    clamp((x - GUTTER) / (roll.width - GUTTER), 0, 1) * roll.chart.length;
  const drag = (/** @type {number} */ x) => {
    roll.scrollTo(timeAt(x) - roll.span / 2);
    return {};
  };
  drag(press.x);
  return {
    drag,
    end(wasDragged) {
      if (!wasDragged) timeline.moveCursor(roll.timeAt(Math.round(roll.snap(timeAt(press.x)))));
    },
  };
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {Press} press @returns {Gesture} */
function panning(roll, timeline, press) {
  const grabbed = roll.timeAtX(press.x);
  return {
    drag(x) {
      roll.scrollTo(grabbed - (x - GUTTER) / roll.pixelsASecond);
      return {};
    },
    end(wasDragged) {
      if (!wasDragged) timeline.moveCursor(roll.timeAt(roll.snap(grabbed)));
    },
  };
}

/** @param {PianoRoll} roll @param {Timeline} timeline @param {Press} press @returns {Gesture} */
function changingTempo(roll, timeline, press) {
  const grabbed = roll.timeAtX(press.x);
  const change = roll.chart.tempo.findLast(([beat]) => {
    const past = press.x - roll.x(roll.timeAt(beat));
    return -6 < past && past < TEMPO_LABEL_WIDTH;
  });
  const beat = change?.[0] ?? Math.max(roll.snap(grabbed), 0);
  let to = beat;
  return {
    drag(x) {
      if (!change || beat === 0) return {};
      const wanted = roll.snap(roll.timeAt(beat) + roll.timeAtX(x) - grabbed);
      to = Math.max(wanted, 1 / roll.parts);
      return { tempo: [beat, to] };
    },
    end(wasDragged) {
      if (to !== beat) timeline.send("move_tempo", { beat, to });
      else if (!wasDragged) timeline.askForTempo(beat);
    },
  };
}
