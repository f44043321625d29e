// What the page and the worker say to each other.

export type Bytes = Uint8Array<ArrayBuffer>;

export type ToWorker =
  | { type: "start"; wheel: string }
  | { type: "file"; name: string; bytes: Bytes }
  | { type: "install"; name: string; bytes: Bytes }
  | { type: "call"; id: number; name: string; json: string; payload: Uint8Array | undefined }
  | { type: "abort"; id: number };

export type FromWorker =
  | { type: "ready" }
  | { type: "failed"; detail: string; blocked: boolean }
  | { type: "running"; id: number }
  | { type: "progress"; id: number; json: string }
  | { type: "answer"; id: number; json: string }
  | { type: "aborted"; id: number };
