// What the Rust sends and takes as JSON. Its own types have the same names, and the comments.

export interface Description {
  title: string;
  machine: string;
  isPaused: boolean;
  isMuted: boolean;
  volume: number;
  hint: string[];
  marks: string[];
  messages: MessageView[];
  waitingShift: string | null;
  cursor: string | null;
  touchKeys: string[];
}

export interface MessageView {
  text: string;
  isError: boolean;
  button: [command: string, label: string] | null;
}

export interface MenuView {
  title: string;
  subtitle: string;
  question: string | null;
  typed: string;
  wantsKey: boolean;
  takesFile: boolean;
  hasPreview: boolean;
  selected: number;
  rows: RowView[];
}

export interface RowView {
  place: number;
  label: string;
  note: string;
  help: string;
  hasValue: boolean;
  hasPicture: boolean;
}

export interface KeyView {
  name: string;
  face: string;
  keyword: string;
  symbol: string;
  above: string;
  below: string;
}

export interface Named {
  path: string;
  name: string;
}

export interface Finding {
  line: number;
  column: number;
  message: string;
  isMistake: boolean;
}

export interface Choices {
  title: string;
  fromNow: boolean;
  joystick: string;
  keys: string;
}

export interface Suggestion {
  choices: Choices;
  file: string | null;
  joysticks: [value: string, name: string][];
}

/** The fields of a published game that the page itself reads. */
export interface Edition {
  title: string;
  id: string;
  joystick: string;
  keys: string[];
}

/** All that a published page carries, besides its script and its style. */
export interface Cargo {
  edition: Edition;
  /** `data:` addresses. The WebAssembly is gzipped. */
  wasm: string;
  worklet: string;
}
