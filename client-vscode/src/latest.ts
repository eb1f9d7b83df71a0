// Repeats a request as things change, keeping only the newest answer.
import { type CancellationToken, CancellationTokenSource, type Disposable } from "vscode";
import { messageOf } from "./text";

/** Long enough to skip the keystrokes within a word. */
const delayMs = 200;

export type Answer<T> = { value: T; failure?: undefined } | { value?: undefined; failure: string };

export class Latest<T> implements Disposable {
  private timer?: NodeJS.Timeout;
  private running?: CancellationTokenSource;

  constructor(
    private readonly ask: (token: CancellationToken) => Promise<T>,
    private readonly show: (answer: Answer<T>) => void,
  ) {}

  async now(): Promise<void> {
    this.dispose();
    const { token } = (this.running = new CancellationTokenSource());
    const answer = await this.ask(token).then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: messageOf(error) }),
    );
    if (!token.isCancellationRequested) this.show(answer);
  }

  soon(): void {
    this.dispose();
    this.timer = setTimeout(() => void this.now(), delayMs);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.running?.cancel();
  }
}
