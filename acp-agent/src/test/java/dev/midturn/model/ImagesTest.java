package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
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
    server.says("ok");
    ask(open("openai/m"), List.of(showing(image(format, width, height))));
    Matcher url =
        Pattern.compile("data:image/(\\w+);base64,([^\"]+)")
            .matcher(server.received().get(0).body());
    assertThat(url.find()).isTrue();
    BufferedImage sent =
        ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(url.group(2))));
    assertThat(List.of(url.group(1), sent.getWidth(), sent.getHeight()))
        .isEqualTo(List.of(sentFormat, sentWidth, sentHeight));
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
