// Keeps the tab's address true to the game that is open, and remembers that game for a reload.
//
// The game is kept in the tab's entry in the history, which no other tab shares.

export class Address {
  /** The game that the address's `?open=` or `#basic=` stands for. */
  private linked?: string;
  private hasHadGame = false;

  /** The path of the game that the tab had before it was reloaded, if it had one. */
  static earlierGame(): string | undefined {
    const game: unknown = history.state?.game;
    return typeof game === "string" ? game : undefined;
  }

  /** Notes that the address now stands for this listing. */
  link(listing: string | undefined): void {
    this.linked = listing;
  }

  /** Takes the link out of the address. */
  unlink(): void {
    const query = new URLSearchParams(location.search);
    query.delete("open");
    const rest = query.toString();
    history.replaceState(history.state, "", location.pathname + (rest && `?${rest}`));
  }

  /** Notes that another game has been opened. */
  follow(game: string | undefined): void {
    if (!this.hasHadGame) this.linked ??= game;
    this.hasHadGame = true;
    history.replaceState({ game }, "");
    if (game !== this.linked) this.unlink();
  }
}
