// The viewfinder's two sounds, which tell a player who is looking at the cards how each one went.

import { note, recall } from "../kept.js";

/** @type {Record<string, {wave: OscillatorType, hertz: number, seconds: number}>} */
const SOUNDS = {
  tick: { wave: "sine", hertz: 1500, seconds: 0.05 },
  doubt: { wave: "sawtooth", hertz: 260, seconds: 0.28 }, // a phone's speaker gives little below this
};
const LOUDNESS = 0.4;
const APART_SECONDS = 0.04; // so that two cards of one frame are heard as two

export class Sounds {
  /** @type {AudioContext | undefined} */
  context;
  freeAt = 0;

  get isOn() {
    return !recall("silent");
  }

  toggle() {
    note("silent", this.isOn || null);
    this.wake();
  }

  /** A browser makes no sound until this has been called during a tap. */
  wake() {
    if (!this.isOn) return;
    this.context ??= new AudioContext();
    this.context.resume().catch(() => {});
  }

  rest() {
    this.context?.suspend().catch(() => {});
  }

  /** @param {"tick" | "doubt"} sound */
  play(sound) {
    const { context } = this;
    if (!this.isOn || !context) return;
    if (context.state !== "running") return this.wake(); // or it would be heard later, for no card
    const { wave, hertz, seconds } = SOUNDS[sound];
    const start = Math.max(context.currentTime, this.freeAt);
    this.freeAt = start + seconds + APART_SECONDS;
    const tone = new OscillatorNode(context, { type: wave, frequency: hertz });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.01, start + seconds);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + seconds);
  }
}
