// What the mouse or a finger does. A drag is drawn here at once, and sent to Python when it ends.

import { GUTTER, OVERVIEW, TEMPO, WAVE, clamp } from "./sheet.js";

/** @import {Note, Sheet} from "./sheet.js"
 * @import {Preview} from "./drawing.js"
 * @typedef {{x: number, y: number, adds: boolean, reach: number}} Press `reach` is in pixels.
 * @typedef {object} Gesture
 * @property {(x: number, y: number) => Preview} drag
 * @property {(wasDragged: boolean) => void} end
 * @typedef {object} Actions
 * @property {(kind: string, values?: object) => void} send
 * @property {(beat: number) => void} askForTempo
 * @property {(time: number) => void} moveCursor */

const TEMPO_LABEL_WIDTH = 44;

/** The note at a point, and whether the point is on the end of its hold.
 * @param {Sheet} sheet @param {Press} press */
export function noteAt(sheet, { x, y, reach }) {
  if (y < WAVE.bottom || x < GUTTER) return null;
  const lane = sheet.laneAtY(y);
  /** @type {{note: Note, isEnd: boolean} | null} */
  let found = null;
  let nearest = reach;
  for (const note of sheet.notes) {
    if (note.lane !== lane) continue;
    const [toHead, toEnd] = [x - sheet.x(note.time), sheet.x(note.end) - x];
    if (toHead > 0 && toEnd > 0) found ??= { note, isEnd: false };
    if (Math.abs(toHead) < nearest) [found, nearest] = [{ note, isEnd: false }, Math.abs(toHead)];
    if (Math.abs(toEnd) < nearest) [found, nearest] = [{ note, isEnd: true }, Math.abs(toEnd)];
  }
  return found;
}

/** @param {Sheet} sheet @param {Actions} actions @param {(note: Note) => boolean} isWanted */
export function select(sheet, actions, isWanted) {
  for (const note of sheet.notes) note.isSelected = isWanted(note);
  actions.send("select", { places: sheet.selection.map(({ time, lane }) => [time, lane]) });
}

/** @param {Sheet} sheet @param {Actions} actions @param {number} beat @param {number} lane */
export function place(sheet, actions, beat, lane, until = beat) {
  for (const note of sheet.notes) note.isSelected = false;
  sheet.notes.push(newNote(sheet, beat, until, lane));
  actions.send("place", { beat, lane, until });
}

/** @param {Sheet} sheet @param {Actions} actions */
export function removeSelection(sheet, actions) {
  sheet.notes = sheet.notes.filter((note) => !note.isSelected);
  actions.send("delete");
}

/** Move the selection as far as it can go. @param {Sheet} sheet @param {Actions} actions
 * @param {number} beats @param {number} lanes */
export function moveSelection(sheet, actions, beats, lanes) {
  const step = allowedMove(sheet, beats, lanes);
  if (!step.beats && !step.lanes) return;
  for (const note of sheet.selection) Object.assign(note, moved(sheet, note, step));
  actions.send("move", step);
}

/** The gesture that a press starts. @param {Sheet} sheet @param {Actions} actions @param {Press} press
 * @returns {Gesture} */
export function gestureAt(sheet, actions, press) {
  if (press.y < OVERVIEW.bottom) return scrolling(sheet, actions, press);
  if (press.y >= TEMPO.top && press.y < TEMPO.bottom) return changingTempo(sheet, actions, press);
  if (press.y < TEMPO.top) return panning(sheet, actions, press);
  const found = noteAt(sheet, press);
  if (!found) return drawingOrSelecting(sheet, actions, press);
  const { note, isEnd } = found;
  if (press.adds) select(sheet, actions, (other) => other.isSelected !== (other === note));
  else if (!note.isSelected) select(sheet, actions, (other) => other === note);
  return isEnd ? resizing(sheet, actions, note) : moving(sheet, actions, note, press);
}

/** @param {Sheet} sheet @param {number} beat @param {number} until @param {number} lane */
function newNote(sheet, beat, until, lane) {
  const end = until > beat ? sheet.timeAt(until) : NaN;
  return { time: sheet.timeAt(beat), end, lane, isSelected: false };
}

/** @param {Sheet} sheet @param {number} beats @param {number} lanes */
function allowedMove(sheet, beats, lanes) {
  let [first, top, bottom] = [Infinity, Infinity, -Infinity];
  for (const { time, lane } of sheet.selection) {
    [first, top, bottom] = [Math.min(first, time), Math.min(top, lane), Math.max(bottom, lane)];
  }
  if (first === Infinity) return { beats: 0, lanes: 0 };
  const room =
    Math.floor((sheet.beatAt(first) - sheet.beatAt(0)) * sheet.parts + 1e-3) / sheet.parts;
  return {
    beats: Math.max(beats, -Math.max(room, 0)),
    lanes: clamp(lanes, -top, sheet.chart.lanes.length - 1 - bottom),
  };
}

/** @param {Sheet} sheet @param {Note} note @param {{beats: number, lanes: number}} step */
function moved(sheet, note, { beats, lanes }) {
  const [time, end] = [sheet.shifted(note.time, beats), sheet.shifted(note.end, beats)];
  return { ...note, time, end, lane: note.lane + lanes };
}

/** @param {Sheet} sheet @param {Actions} actions @param {Note} note @param {Press} press
 * @returns {Gesture} */
function moving(sheet, actions, { time, lane }, press) {
  const grabbed = sheet.timeAtX(press.x);
  let step = { beats: 0, lanes: 0 };
  return {
    drag(x, y) {
      const seconds = sheet.timeAtX(x) - grabbed;
      // A note that is only moved to another lane keeps its time, even off the grid.
      const isSideways = Math.abs(seconds) * sheet.pixelsASecond > 4;
      const beats = isSideways ? sheet.snap(time + seconds) - sheet.beatAt(time) : 0;
      step = allowedMove(sheet, Math.abs(beats) < 1e-3 ? 0 : beats, sheet.laneAtY(y) - lane);
      return { change: (note) => moved(sheet, note, step) };
    },
    end(wasDragged) {
      if (wasDragged) moveSelection(sheet, actions, step.beats, step.lanes);
      else if (!press.adds && sheet.selection.length > 1) {
        select(sheet, actions, (note) => note.time === time && note.lane === lane);
      }
    },
  };
}

/** @param {Sheet} sheet @param {Actions} actions @param {Note} note @returns {Gesture} */
function resizing(sheet, actions, { end }) {
  let beats = 0;
  const change = (/** @type {Note} */ note) => ({ ...note, end: sheet.shifted(note.end, beats) });
  return {
    drag(x) {
      beats = sheet.snap(sheet.timeAtX(x)) - sheet.beatAt(end);
      return { change };
    },
    end() {
      if (Math.abs(beats) < 1e-3) return;
      for (const note of sheet.selection) Object.assign(note, change(note));
      actions.send("resize", { beats });
    },
  };
}

/** A drag along one lane draws a hold. Across lanes, on the sound, or with Shift, it selects.
 * @param {Sheet} sheet @param {Actions} actions @param {Press} press @returns {Gesture} */
function drawingOrSelecting(sheet, actions, press) {
  const [start, lane] = [sheet.timeAtX(press.x), sheet.laneAtY(press.y)];
  const isOnSound = press.y < WAVE.bottom;
  let [from, to] = [start, start];
  /** @type {Preview["box"]} */
  let box;
  return {
    drag(x, y) {
      [from, to] = [Math.min(start, sheet.timeAtX(x)), Math.max(start, sheet.timeAtX(x))];
      const other = sheet.laneAtY(y);
      if (isOnSound) box = [from, to, 0, sheet.chart.lanes.length - 1];
      else if (box || press.adds || other !== lane) {
        box = [from, to, Math.min(lane, other), Math.max(lane, other)];
      }
      return box ? { box } : { added: newNote(sheet, sheet.snap(from), sheet.snap(to), lane) };
    },
    end() {
      if (box) {
        const [, , top, bottom] = box;
        const isInside = (/** @type {Note} */ note) =>
          from <= note.time && note.time <= to && top <= note.lane && note.lane <= bottom;
        select(sheet, actions, (note) => isInside(note) || (press.adds && note.isSelected));
      } else if (isOnSound) actions.moveCursor(sheet.timeAt(sheet.snap(start)));
      else if (!press.adds) place(sheet, actions, sheet.snap(from), lane, sheet.snap(to));
    },
  };
}

/** @param {Sheet} sheet @param {Actions} actions @param {Press} press @returns {Gesture} */
function scrolling(sheet, actions, press) {
  const timeAt = (/** @type {number} */ x) =>
    clamp((x - GUTTER) / (sheet.width - GUTTER), 0, 1) * sheet.chart.length;
  const drag = (/** @type {number} */ x) => {
    sheet.scrollTo(timeAt(x) - sheet.span / 2);
    return {};
  };
  drag(press.x);
  return {
    drag,
    end(wasDragged) {
      if (!wasDragged) actions.moveCursor(sheet.timeAt(Math.round(sheet.snap(timeAt(press.x)))));
    },
  };
}

/** @param {Sheet} sheet @param {Actions} actions @param {Press} press @returns {Gesture} */
function panning(sheet, actions, press) {
  const grabbed = sheet.timeAtX(press.x);
  return {
    drag(x) {
      sheet.scrollTo(grabbed - (x - GUTTER) / sheet.pixelsASecond);
      return {};
    },
    end(wasDragged) {
      if (!wasDragged) actions.moveCursor(sheet.timeAt(sheet.snap(grabbed)));
    },
  };
}

/** @param {Sheet} sheet @param {Actions} actions @param {Press} press @returns {Gesture} */
function changingTempo(sheet, actions, press) {
  const grabbed = sheet.timeAtX(press.x);
  const change = sheet.chart.tempo.findLast(([beat]) => {
    const past = press.x - sheet.x(sheet.timeAt(beat));
    return -6 < past && past < TEMPO_LABEL_WIDTH;
  });
  const beat = change?.[0] ?? Math.max(sheet.snap(grabbed), 0);
  let to = beat;
  return {
    drag(x) {
      if (!change || beat === 0) return {};
      const wanted = sheet.snap(sheet.timeAt(beat) + sheet.timeAtX(x) - grabbed);
      to = Math.max(wanted, 1 / sheet.parts);
      return { tempo: [beat, to] };
    },
    end(wasDragged) {
      if (to !== beat) actions.send("move_tempo", { beat, to });
      else if (!wasDragged) actions.askForTempo(beat);
    },
  };
}
