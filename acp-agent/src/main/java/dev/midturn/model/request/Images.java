package dev.midturn.model.request;

import com.twelvemonkeys.imageio.metadata.jpeg.JPEG;
import dev.midturn.protocol.content.ContentBlock;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Iterator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.apache.commons.io.function.IOFunction;

/** Makes an image one that every provider takes: a PNG or a JPEG within Anthropic's limits. */
final class Images {
  private static final int MAX_SIDE = 2_000;
  private static final int MAX_BASE64_CHARS = 5_000_000;

  /** Decoding more would take seconds and gigabytes, whatever the file's size. */
  private static final long MAX_PIXELS = 200_000_000;

  private static final String PNG = "png";
  private static final String JPEG = "jpeg";

  private Images() {}

  /** An image that Java cannot read is sent as it is. */
  static ContentBlock.Image fit(ContentBlock.Image image) {
    return read(image, reader -> fit(image, reader)).orElse(image);
  }

  static boolean isBroken(ContentBlock.Image image) {
    return read(image, Images::decode).isEmpty();
  }

  private static ContentBlock.Image fit(ContentBlock.Image image, ImageReader reader)
      throws IOException {
    String format = reader.getFormatName().toLowerCase(Locale.ROOT);
    int side = Math.max(reader.getWidth(0), reader.getHeight(0));
    if (Set.of(PNG, JPEG).contains(format)
        && side <= MAX_SIDE
        && image.data().length() <= MAX_BASE64_CHARS) {
      // Editors take the type from the file's name, and providers refuse a wrong one.
      return new ContentBlock.Image(image.data(), "image/" + format, null);
    }
    BufferedImage scaled = scaled(decode(reader));
    if (format.equals(JPEG)) {
      return encode(Orientation.of((ImageInputStream) reader.getInput()).upright(scaled), JPEG);
    }
    ContentBlock.Image lossless = encode(scaled, PNG);
    return lossless.data().length() <= MAX_BASE64_CHARS ? lossless : encode(scaled, JPEG);
  }

  /**
   * Subsamples to less than twice the final size, which bounds memory and still scales smoothly.
   */
  private static BufferedImage decode(ImageReader reader) throws IOException {
    if ((long) reader.getWidth(0) * reader.getHeight(0) > MAX_PIXELS) {
      throw new IOException("too many pixels");
    }
    int step = Math.max(1, Math.max(reader.getWidth(0), reader.getHeight(0)) / MAX_SIDE);
    ImageReadParam sparse = reader.getDefaultReadParam();
    sparse.setSourceSubsampling(step, step, 0, 0);
    return reader.read(0, sparse);
  }

  private static BufferedImage scaled(BufferedImage source) {
    double factor =
        Math.min(1, (double) MAX_SIDE / Math.max(source.getWidth(), source.getHeight()));
    int width = (int) Math.max(1, Math.round(source.getWidth() * factor));
    int height = (int) Math.max(1, Math.round(source.getHeight() * factor));
    BufferedImage target = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D canvas = target.createGraphics();
    canvas.setRenderingHint(
        RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
    canvas.drawImage(source, 0, 0, width, height, Color.WHITE, null);
    canvas.dispose();
    return target;
  }

  private static ContentBlock.Image encode(BufferedImage image, String format) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(image, format, out);
    }
    return new ContentBlock.Image(
        Base64.getEncoder().encodeToString(bytes.toByteArray()), "image/" + format, null);
  }

  private static <T> Optional<T> read(ContentBlock.Image image, IOFunction<ImageReader, T> use) {
    try (ImageInputStream in =
        new MemoryCacheImageInputStream(
            new ByteArrayInputStream(Base64.getDecoder().decode(image.data())))) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        return Optional.empty();
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in, false, true);
        return Optional.of(use.apply(reader));
      } finally {
        reader.dispose();
      }
    } catch (IOException | RuntimeException damaged) { // Decoders throw all sorts at bad bytes.
      return Optional.empty();
    }
  }
}
