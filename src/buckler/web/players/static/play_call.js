// Calling a player to their phone. A browser lets a page buzz or sound only once it is touched.

const TONE_SECONDS = 0.2;
let sound;

// An iPhone can't buzz for a page, and on silent it plays only what is marked as playback.
// Playback stops other apps' music, so the mark is there only while the tone sounds.
function markSound(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}

export function call() {
  if (!sound) return;
  navigator.vibrate?.([200, 100, 200]);
  markSound("playback");
  sound.resume(); // a phone suspends it whenever the page is out of sight
  const tone = new OscillatorNode(sound, { frequency: 660 });
  tone.connect(new GainNode(sound, { gain: 0.1 })).connect(sound.destination);
  tone.onended = () => markSound("auto");
  tone.start();
  tone.stop(sound.currentTime + TONE_SECONDS);
}

// An iPhone reports no click on what isn't a control, but does report the touch.
for (const type of ["click", "touchend"]) {
  addEventListener(type, () => {
    (sound ??= new AudioContext()).resume();
    document.body.toggleAttribute("data-can-call", true);
  });
}
