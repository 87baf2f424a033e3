package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No MCP server's tools can make a request fail. */
class ToolOfferTest extends ModelFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {}|{'type':'object','properties':{}}
      {'properties':{'a':{'type':'array'},'items':{'type':['array','null'],'required':true}}}|{'type':'object','properties':{'a':{'type':'array','items':{}},'items':{'type':['array','null'],'items':{}}}}
      {'oneOf':[{'properties':{'k':{'const':1},'a':{}},'required':['k','a']},{'properties':{'k':{'const':2}},'required':['k']}]}|{'type':'object','properties':{'k':{'anyOf':[{'const':1},{'const':2}]},'a':{}},'required':['k']}
      {'required':['a'],'allOf':[{'$ref':'#/$defs/B'}],'$defs':{'B':{'properties':{'b':{}},'required':['b']}}}|{'type':'object','properties':{'b':{}},'required':['a','b'],'$defs':{'B':{'properties':{'b':{}},'required':['b']}}}
      {'$ref':'#/$defs/A','$defs':{'A':{'$ref':'#/$defs/A'}}}|{'type':'object','properties':{},'$defs':{'A':{'$ref':'#/$defs/A'}}}
      {'$schema':'draft-04','properties':{'t':{'type':'array','items':[{'type':'array'}]}}}|{'type':'object','properties':{'t':{'type':'array','items':{'anyOf':[{'type':'array','items':{}}]}}}}
      """)
  void aSchemaThatProvidersRefuseIsMended(String given, String mended) throws Exception {
    server.says("ok");
    tools = List.of(new Tool.Spec("mcp__s__t", "", given.replace('\'', '"'), Tool.Effect.EXECUTE));
    ask("openai/m");
    assertThat(functions(0).get(0).get("parameters")).isEqualTo(json(mended));
  }

  @Test
  void theLastMcpToolsGiveWayAndTheUserHearsWhichOnce() throws Exception {
    server.says("a");
    server.says("b");
    tools = Stream.concat(mcpTools(129).stream(), Stream.of(TOOL)).toList();
    Model model = open("openai/m");
    ask(model, STEERED);
    ask(model, STEERED);
    assertThat(names(1)).hasSize(128).endsWith("mcp__s__126", "read");
    assertThat(notices).singleElement().asString().endsWith("left out: mcp__s__127, mcp__s__128.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Invalid schema for function 'mcp__s__1': no",
        "tools.1.custom.input_schema: JSON schema is invalid",
        "* GenerateContentRequest.tools[0].function_declarations[1].name: invalid"
      })
  void aToolThatIsStillRefusedIsLeftOut(String complaint) throws Exception {
    refuse(complaint);
    server.says("ok");
    tools = mcpTools(3);
    ask("openai/m");
    assertThat(names(1)).containsExactly("mcp__s__0", "mcp__s__2");
    assertThat(notices).singleElement().asString().endsWith("without the tool mcp__s__1.");
  }

  private static List<Tool.Spec> mcpTools(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Tool.Spec("mcp__s__" + i, "", "{}", Tool.Effect.EXECUTE))
        .toList();
  }

  private List<JsonObject> functions(int request) {
    return sent(request).getAsJsonArray("tools").asList().stream()
        .map(tool -> tool.getAsJsonObject().getAsJsonObject("function"))
        .toList();
  }

  private List<String> names(int request) {
    return functions(request).stream().map(function -> function.get("name").getAsString()).toList();
  }
}
