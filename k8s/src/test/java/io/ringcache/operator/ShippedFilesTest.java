package io.ringcache.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.ClusterStatus;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Keeps the files beside the code in step with it. */
class ShippedFilesTest {
  @Test
  void theCrdHasExactlyTheFieldsThatTheOperatorReadsAndWrites() throws IOException {
    // Jackson's YAML parser does not follow anchors.
    Object crd = new Yaml().load(Files.readString(Path.of("chart/crds/ringcacheclusters.yaml")));
    JsonNode schema =
        new ObjectMapper()
            .valueToTree(crd)
            .at("/spec/versions/0/schema/openAPIV3Schema/properties");

    assertSameFields(ClusterSpec.class, schema.path("spec"));
    assertSameFields(ClusterStatus.class, schema.path("status"));
  }

  private static void assertSameFields(Type type, JsonNode schema) {
    if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
      assertSameFields(list.getActualTypeArguments()[0], schema.path("items"));
    } else if (type instanceof Class<?> record && record.isRecord()) {
      RecordComponent[] fields = record.getRecordComponents();
      assertThat(schema.path("properties").fieldNames())
          .toIterable()
          .as(record.getSimpleName())
          .containsExactlyInAnyOrderElementsOf(
              Arrays.stream(fields).map(RecordComponent::getName).toList());
      for (RecordComponent field : fields) {
        assertSameFields(field.getGenericType(), schema.path("properties").path(field.getName()));
      }
    }
  }

  @Test
  void thePlainManifestsAreCurrent() throws IOException {
    String rendered = Manifests.render(Files.readString(Path.of("examples/plain.yaml")));
    Path fresh = Files.createDirectories(Path.of("target")).resolve("ringcache.yaml");
    Files.writeString(fresh, rendered);

    assertThat(Path.of("manifests/ringcache.yaml"))
        .as("to update it, copy k8s/%s over it", fresh)
        .hasContent(rendered);
  }

  @Test
  void renderingRefusesWhatOnlyTheOperatorCanDo() throws IOException {
    String managed = Files.readString(Path.of("examples/cluster.yaml"));

    assertThatThrownBy(() -> Manifests.render(managed)).hasMessageContaining("spec.etcd.auth");
    assertThatThrownBy(() -> Manifests.render("")).hasMessageContaining("one RingCacheCluster");
    assertThatThrownBy(() -> Manifests.render("a: [")).hasMessageContaining("not YAML");
  }
}
