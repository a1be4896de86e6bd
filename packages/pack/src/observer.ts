export interface Observer {
  /** Told how far a phase of the work has come. */
  onProgress?: (phase: string, done: number, total: number) => void;
  /** By default, a warning of the process. */
  onWarning?: (text: string) => void;
}

export const withDefaults = ({ onProgress, onWarning }: Observer): Required<Observer> => ({
  onProgress: onProgress ?? (() => {}),
  onWarning: onWarning ?? ((text) => process.emitWarning(text, "EvidenceWarning")),
});
