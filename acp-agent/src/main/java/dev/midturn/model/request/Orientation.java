package dev.midturn.model.request;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEG;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegment;
import com.twelvemonkeys.imageio.metadata.jpeg.JPEGSegmentUtil;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** A camera stores a photo as its sensor saw it, and says in EXIF which way is up. */
record Orientation(int tag) {
  private static final Orientation UPRIGHT = new Orientation(1);

  static Orientation of(ImageInputStream jpeg) {
    try {
      jpeg.seek(0);
      for (JPEGSegment segment : JPEGSegmentUtil.readSegments(jpeg, JPEG.APP1, "Exif")) {
        InputStream exif = segment.data();
        exif.skipNBytes(1); // Padding.
        Entry entry =
            new TIFFReader()
                .read(new MemoryCacheImageInputStream(exif))
                .getEntryById(TIFF.TAG_ORIENTATION);
        if (entry != null && entry.getValue() instanceof Number tag) {
          return new Orientation(tag.intValue());
        }
      }
      return UPRIGHT;
    } catch (IOException damaged) {
      return UPRIGHT;
    }
  }

  BufferedImage upright(BufferedImage stored) {
    if (tag < 2 || tag > 8) {
      return stored;
    }
    boolean transposed = tag >= 5;
    boolean fromRight = Set.of(2, 3, 7, 8).contains(tag);
    boolean fromBottom = Set.of(3, 4, 6, 7).contains(tag);
    int width = stored.getWidth();
    int height = stored.getHeight();
    BufferedImage shown =
        new BufferedImage(
            transposed ? height : width, transposed ? width : height, stored.getType());
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int colour = stored.getRGB(fromRight ? width - 1 - x : x, fromBottom ? height - 1 - y : y);
        shown.setRGB(transposed ? y : x, transposed ? x : y, colour);
      }
    }
    return shown;
  }
}
