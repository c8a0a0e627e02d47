// Looks up what Python said to show for a press. There is no rule of any game here.

/** @typedef {any[]} Command
 * @typedef {{sound: string | null, volume: number, replaces: string | null, sustain: number | null,
 *   pictures: Command[][], fps: number}} Reaction
 * @typedef {[token: number, reactions: number[] | null, hides: string[], uses: number[], blocks: boolean]} Option
 * @typedef {[keys: string[], start: number, end: number, options: Option[]]} Prospect
 * @typedef {[key: string, x: number, y: number, width: number, height: number]} Button
 * @typedef {{number: number, layout?: {keys: Record<string, number>, buttons: Button[]},
 *   reactions?: Reaction[], prospects?: Prospect[], used?: number[]}} News
 * @typedef {{reaction: Reaction, hides: string[], key: string, down: number, up: number | null,
 *   input: number}} Playing */

/** The browser's copy of one scene's controls. */
export class Table {
  /** @type {Button[]} */
  buttons = [];
  /** @type {Map<string, number>} */
  #keys = new Map();
  /** @type {Reaction[]} */
  #reactions = [];
  /** @type {Prospect[]} */
  #prospects = [];
  /** @type {Set<number>} */
  #used = new Set();
  /** The last input whose outcome was unknown, and the last that the kernel has answered for. */
  #unsure = 0;
  #received = 0;

  /** @param {News} news @param {number} received @param {number} now */
  learn({ layout, reactions = [], prospects = [], used = [] }, received, now) {
    if (layout) [this.#keys, this.buttons] = [new Map(Object.entries(layout.keys)), layout.buttons];
    this.#reactions.push(...reactions);
    this.#prospects = [...this.#prospects.filter(([, , end]) => end > now - 1), ...prospects];
    for (const token of used) this.#used.add(token);
    this.#received = received;
  }

  /** What to play for a press. @param {string} key @param {number} time @param {number} input */
  press(key, time, input) {
    const own = this.#keys.get(key);
    const [, numbers, hides] = this.#take(key, time, input) ?? [];
    return [
      ...(own === undefined ? [] : [{ reaction: this.#reactions[own], hides: [] }]),
      ...(numbers ?? []).map((number) => ({ reaction: this.#reactions[number], hides: hides ?? [] })),
    ];
  }

  /** @param {string} key @param {number} time @param {number} input */
  #take(key, time, input) {
    const prospect = this.#prospects.find(
      ([keys, start, end]) => start <= time && time < end && keys.includes(key),
    );
    if (!prospect) return null;
    for (const option of prospect[3]) {
      const [token, reactions, , uses, blocks] = option;
      if (this.#used.has(token)) {
        if (blocks) return null;
      } else if (reactions === null || this.#unsure > this.#received) {
        this.#unsure = input; // Until the kernel has seen it, we cannot know what is used up.
        return null;
      } else {
        for (const used of uses) this.#used.add(used);
        return option;
      }
    }
    return null;
  }
}

/** The reactions that are on screen. */
export class Overlay {
  /** @type {Playing[]} */
  playing = [];

  /** @param {{reaction: Reaction, hides: string[]}} what @param {string} key @param {number} time @param {number} input */
  start({ reaction, hides }, key, time, input) {
    if (reaction.replaces) {
      for (const older of this.playing.filter((one) => one.reaction.replaces === reaction.replaces)) {
        older.reaction = { ...older.reaction, replaces: null, sustain: null, pictures: [] };
      }
    }
    this.playing.push({ reaction, hides, key, down: time, up: null, input });
  }

  /** @param {string} key @param {number} time @param {number} input */
  release(key, time, input) {
    for (const one of this.playing) {
      if (one.key === key && one.up === null && one.reaction.sustain !== null) {
        Object.assign(one, { up: time, input });
      }
    }
  }

  /** What to change in a frame that knew of the inputs up to `seen`. @param {number} now @param {number} seen */
  changes(now, seen) {
    /** @type {Map<string, Command[]>} What to draw in place of each tag. */
    const replaced = new Map();
    /** @type {Command[][]} */
    const above = [];
    this.playing = this.playing.filter((one) => {
      const { pictures, replaces, sustain } = one.reaction;
      const picture = pictures[Math.round(ageOf(one, now) * one.reaction.fps)];
      const isHeld = sustain !== null && one.up === null;
      if (seen >= one.input && !isHeld && (replaces || !picture)) return false;
      for (const tag of one.hides) replaced.set(tag, []);
      if (replaces) replaced.set(replaces, picture ?? pictures.at(-1) ?? []);
      else if (picture) above.push(picture);
      return true;
    });
    return { replaced, above };
  }
}

/** Seconds into the clip, which waits at `sustain` while the key is down. @param {Playing} one @param {number} now */
function ageOf({ reaction: { sustain }, down, up }, now) {
  const waited = sustain === null ? 0 : Math.max(Math.min(up ?? now, now) - down - sustain, 0);
  return Math.max(now - down - waited, 0);
}
