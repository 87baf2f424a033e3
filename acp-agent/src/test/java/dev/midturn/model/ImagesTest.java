package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagesTest extends ModelFixture {
  @ParameterizedTest
  @CsvSource({
    "png,4500,90,png,2000,40",
    "jpeg,100,2500,jpeg,80,2000",
    "gif,10,10,png,10,10",
    "jpeg,10,10,jpeg,10,10"
  })
  void anImageIsSentInAFormAndASizeThatProvidersTake(
      String format, int width, int height, String sentFormat, int sentWidth, int sentHeight)
      throws Exception {
    BufferedImage sent = asSent(image(format, width, height), sentFormat);
    assertThat(List.of(sent.getWidth(), sent.getHeight())).containsExactly(sentWidth, sentHeight);
  }

  @ParameterizedTest
  @CsvSource({"1,2000,10,10", "2,2000,1990,10", "3,2000,1990,70", "6,80,70,10", "8,80,10,1990"})
  void aScaledPhotoStaysUpright(int orientation, int sentWidth, int markX, int markY)
      throws Exception {
    BufferedImage stored = new BufferedImage(2500, 100, BufferedImage.TYPE_3BYTE_BGR);
    stored.createGraphics().fillRect(0, 0, 40, 40);
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    ImageIO.write(stored, "jpeg", plain);
    ByteArrayOutputStream photo = new ByteArrayOutputStream();
    photo.writeBytes(
        HexFormat.of()
            .parseHex(
                "ffd8ffe10022457869660000" // The start, and an Exif segment with one entry.
                    + "4d4d002a000000080001011200030000000100%02x000000000000"
                        .formatted(orientation)));
    photo.write(plain.toByteArray(), 2, plain.size() - 2);
    String data = Base64.getEncoder().encodeToString(photo.toByteArray());
    BufferedImage sent = asSent(new ContentBlock.Image(data, "image/jpeg", null), "jpeg");
    assertThat(sent.getWidth()).isEqualTo(sentWidth);
    assertThat(sent.getRGB(markX, markY) & 0xff).isGreaterThan(200);
  }

  private BufferedImage asSent(ContentBlock.Image image, String format) throws Exception {
    server.says("ok");
    ask(open("openai/m"), List.of(showing(image)));
    Matcher url =
        Pattern.compile("data:image/" + format + ";base64,([^\"]+)")
            .matcher(server.received().get(0).body());
    assertThat(url.find()).isTrue();
    return ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(url.group(1))));
  }

  @Test
  void aRefusalRemovesOnlyTheImageThatIsToBlame() throws Exception {
    ContentBlock.Image taken = image("png", 1, 1);
    ContentBlock.Image fresh = image("png", 2, 2);
    refuse("Could not process image");
    refuse("Could not process image");
    server.says("ok");
    Message answer = new Message.Assistant(List.of(new Message.Text("seen", Map.of())), "openai/m");
    ask(open("openai/m"), List.of(showing(taken), answer, showing(fresh), IMAGE_PROMPT));
    assertThat(server.received().get(1).body())
        .contains(taken.data(), fresh.data())
        .doesNotContain("base64,QUJD");
    assertThat(server.received().get(2).body()).contains(taken.data()).doesNotContain(fresh.data());
  }

  @Test
  void theImagesOfResultsFollowTheLastResultOfTheirStep() throws Exception {
    server.says("ok");
    ContentBlock.Image chart = image("png", 1, 1);
    Message step =
        new Message.Assistant(
            List.of(),
            "",
            List.of(
                new Message.Call("a", "read", "{}", null),
                new Message.Call("b", "read", "{}", null)));
    ask(
        open("openai/m"),
        List.of(
            user("hi"),
            step,
            new Message.Result("a", "one", false, List.of(chart)),
            new Message.Result("b", "two", false),
            user("steer")));
    assertThat(server.received().get(0).body())
        .containsSubsequence("\"one\"", "\"two\"", chart.data(), "steer");
  }

  private static Message showing(ContentBlock image) {
    return new Message.User(List.of(image));
  }

  /** Labelled as a PNG, whatever it is. */
  private static ContentBlock.Image image(String format, int width, int height) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB), format, bytes);
    return new ContentBlock.Image(
        Base64.getEncoder().encodeToString(bytes.toByteArray()), "image/png", null);
  }
}
