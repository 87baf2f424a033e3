/** @import { Block, Image } from "../acp/types.js" */
import { Stored } from "./storage.js";

/** Models look at no more than about this, and a phone's photo would not fit in the storage. */
const MAX_IMAGE_SIDE = 1568;

/** @type {Stored<string>} */
const texts = new Stored("draft");
/** @type {Stored<Image[]>} */
const images = new Stored("images");
/** @type {Stored<string>} */
const remarks = new Stored("remark");

/** What is in one session's composer. */
export class Draft {
  #id;

  /** @param {string} sessionId */
  constructor(sessionId) {
    this.#id = sessionId;
  }

  get text() {
    return texts.get(this.#id) ?? "";
  }

  set text(text) {
    texts.set(this.#id, text);
  }

  get images() {
    return images.get(this.#id) ?? [];
  }

  /** Why a message has come back, or what else went wrong here; empty if nothing has. */
  get remark() {
    return remarks.get(this.#id) ?? "";
  }

  set remark(text) {
    remarks.set(this.#id, text);
  }

  /** @param {Error} error */
  complain({ message }) {
    this.remark = message.replace(/\.?$/, ".");
  }

  get isEmpty() {
    return this.text.trim() === "" && this.images.length === 0;
  }

  /** @returns {Block[]} all that it held */
  take() {
    /** @type {Block[]} */
    const words = this.text.trim() === "" ? [] : [{ type: "text", text: this.text }];
    const content = [...words, ...this.images];
    for (const kind of [texts, images, remarks]) {
      kind.delete(this.#id);
    }
    return content;
  }

  /**
   * Puts a message back, beside whatever has been typed since.
   *
   * @param {Block[]} content
   * @param {string} why
   */
  giveBack(content, why) {
    const words = content.filter((block) => block.type === "text").map((block) => block.text);
    this.text = [this.text, ...words].filter(Boolean).join("\n\n");
    images.set(this.#id, [...this.images, ...content.filter((block) => block.type === "image")]);
    this.remark = why;
  }

  /** @param {File} file */
  async attach(file) {
    const image = await scaled(file).catch(() => undefined);
    if (!image) {
      this.remark = `${file.name} is no image that this browser can read. Attach a PNG, JPEG, GIF or WebP.`;
    } else if (!images.set(this.#id, [...this.images, image])) {
      images.set(this.#id, this.images.slice(0, -1));
      this.remark = `This browser has no room left for ${file.name}. Send or remove the other images first.`;
    }
  }

  /** @param {Image} image */
  detach(image) {
    images.set(
      this.#id,
      this.images.filter((other) => other !== image),
    );
  }
}

/**
 * @param {File} file
 * @returns {Promise<Image>}
 */
async function scaled(file) {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, MAX_IMAGE_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white"; // JPEG has no transparency.
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const url = canvas.toDataURL("image/jpeg", 0.9);
  return { type: "image", mimeType: "image/jpeg", data: url.slice(url.indexOf(",") + 1) };
}
