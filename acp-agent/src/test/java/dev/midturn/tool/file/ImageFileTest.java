package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.tool.ToolFixture;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageFileTest extends ToolFixture {
  @ParameterizedTest
  @ValueSource(strings = {"png", "jpeg", "gif"})
  void anImageIsShownWhateverItIsCalled(String format) throws Exception {
    Path file = root.resolve("shot");
    ImageIO.write(new BufferedImage(3, 2, BufferedImage.TYPE_INT_RGB), format, file.toFile());

    assertThat(prepare("read_file", "path", "shot").run(context).images())
        .containsExactly(
            new ContentBlock.Image(
                Base64.getEncoder().encodeToString(Files.readAllBytes(file)),
                "image/" + format,
                null));
  }

  @Test
  void aTextIsATextWhateverItIsCalled() throws Exception {
    write("a.png", "GIF89a is a format\nof old\n");

    assertThat(prepare("read_file", "path", "a.png").run(context))
        .isEqualTo(Tool.Output.of("1\tGIF89a is a format\n2\tof old\n"));
  }
}
