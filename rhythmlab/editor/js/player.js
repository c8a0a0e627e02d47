// Plays the song from the cursor, with a click on each note, on the game's own clock.

import { Clock } from "../../link/js/clock.js";
import { Sounds } from "../../link/js/sounds.js";

/** @import {PianoRoll, SongMessage} from "./roll.js" */

export const EFFECTS = ["click", "don", "count"];
const CUE_AHEAD = 0.2; // Seconds.
const WAIT_FOR_CLOCK = 1000; // Milliseconds. A machine with no sound never starts its audio clock.

export class Player {
  #clock = new Clock();
  sounds = new Sounds(this.#clock);
  /** @type {{from: number, askedAt: number} | null} */
  #waiting = null;
  #hasStarted = false;
  #cuedUntil = 0;
  volume = 1;
  rate = 1;

  /** @param {SongMessage} song */
  constructor(song) {
    this.song = song;
  }

  /** The name of the music at this rate. */
  get track() {
    return this.song.music && `${this.song.music} at ${this.rate}`;
  }

  get isOn() {
    return this.#hasStarted || this.#waiting !== null;
  }

  /** Call this from a click or a key press. @param {number} from A song time. */
  start(from) {
    this.stop();
    this.#clock.wake();
    this.#clock.forget();
    this.#waiting = { from, askedAt: performance.now() };
  }

  stop() {
    this.sounds.stop(0.02);
    [this.#waiting, this.#hasStarted] = [null, false];
  }

  /** Free the music's memory, before the music or the rate changes. */
  dropTrack() {
    this.sounds.buffers.delete(this.track);
  }

  close() {
    this.stop();
    this.#clock.close();
  }

  /** The song time at an `event.timeStamp`, or null if nothing plays. @param {number} moment */
  timeAt(moment) {
    return this.#hasStarted ? this.#clock.at(moment) * this.rate : null;
  }

  /** Call this at each refresh while it is on. @param {PianoRoll} roll */
  update(roll) {
    const { music, duration, lag } = this.song;
    const now = performance.now();
    this.#clock.read();
    if (this.#waiting) {
      const { from, askedAt } = this.#waiting;
      const buffer = this.sounds.buffers.get(this.track || "count");
      if (!buffer) return;
      if (!this.#clock.isSteady && now - askedAt < WAIT_FOR_CLOCK) return;
      this.#clock.set(from / this.rate - 0.1, now);
      [this.#waiting, this.#hasStarted, this.#cuedUntil] = [null, true, from - 1e-6];
      const skipped = Math.max(from + lag, 0);
      // Python stretches the music at its own pitch. One that is too long for that comes as it is.
      const speed = buffer.duration > 1.1 * duration ? 1 : this.rate;
      if (music) this.#cue(this.track, skipped - lag, (skipped * speed) / this.rate, speed);
    }
    const start = this.#cuedUntil;
    const until = (this.#cuedUntil = Math.max(start, (this.timeAt(now) ?? 0) + CUE_AHEAD));
    const due = roll.notes.filter(({ time }) => start < time && time <= until);
    for (const time of new Set(due.map((note) => note.time))) this.#cue("click", time);
    const countsUntil = music ? Math.min(until, 0) : until;
    const first = Math.floor(roll.beatAt(start)) + 1;
    for (let beat = first; beat < first + 16 && roll.timeAt(beat) <= countsUntil; beat++) {
      this.#cue(beat % roll.chart.measure ? "count" : "don", roll.timeAt(beat));
    }
  }

  /** @param {string} sound @param {number} time */
  #cue(sound, time, offset = 0, rate = 1) {
    const volume = this.volume * (sound === this.track ? 1 : 0.7);
    const cue = { sound, at: time / this.rate, offset, rate, volume, loop: false, stops: null };
    this.sounds.cue(cue, -Infinity);
  }
}
