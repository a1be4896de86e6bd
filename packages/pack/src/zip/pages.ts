const PAGE_BYTES = 2 ** 20;

/** Collects bytes and little-endian numbers in large buffers, so that a small field allocates nothing. */
export class Pages {
  /** Of all that was ever added. */
  length = 0;
  private readonly full: Uint8Array[] = [];
  private page = Buffer.allocUnsafe(PAGE_BYTES);
  private used = 0;

  u16(value: number): this {
    const at = this.reserve(2);
    this.page[at] = value;
    this.page[at + 1] = value >>> 8;
    return this;
  }

  u32(value: number): this {
    return this.u16(value & 0xffff).u16(value >>> 16);
  }

  u64(value: number): this {
    return this.u32(value % 2 ** 32).u32(Math.floor(value / 2 ** 32));
  }

  bytes(bytes: Uint8Array): this {
    const at = this.reserve(bytes.length);
    this.page.set(bytes, at);
    return this;
  }

  hasFullPage(): boolean {
    return this.full.length > 0;
  }

  takeFull(): Uint8Array[] {
    return this.full.splice(0);
  }

  /** Once nothing more will be added. */
  takeAll(): Uint8Array[] {
    return [...this.takeFull(), this.page.subarray(0, this.used)];
  }

  private reserve(count: number): number {
    if (this.used + count > this.page.length) {
      this.full.push(this.page.subarray(0, this.used));
      this.page = Buffer.allocUnsafe(Math.max(count, PAGE_BYTES));
      this.used = 0;
    }
    this.length += count;
    this.used += count;
    return this.used - count;
  }
}
