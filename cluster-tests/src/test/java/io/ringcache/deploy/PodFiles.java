package io.ringcache.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A pod's volumes as folders, with the owners and modes that a kubelet would give them. */
final class PodFiles {
  private final Kube kube;
  private final Sandbox sandbox;
  private final JsonNode pod;
  private final String namespace;
  private final Path node;
  private final Map<String, Path> folders = new HashMap<>();

  /**
   * @param node the folder that stands for the node's root
   */
  PodFiles(Kube kube, Sandbox sandbox, JsonNode pod, Path node) {
    this.kube = kube;
    this.sandbox = sandbox;
    this.pod = pod;
    this.node = node;
    namespace = "/api/v1/namespaces/" + pod.at("/metadata/namespace").asText();
    for (JsonNode volume : pod.at("/spec/volumes")) {
      folders.put(volume.path("name").asText(), prepare(volume));
    }
  }

  Path folder(String volume) {
    return folders.get(volume);
  }

  String secret(String name, String key) {
    return Kube.decode(kube.get(namespace + "/secrets/" + name).path("data").required(key));
  }

  void refreshConfigMaps() {
    for (JsonNode volume : pod.at("/spec/volumes")) {
      if (volume.has("configMap")) {
        writeConfigMap(volume.at("/configMap/name").asText(), folder(volume.path("name").asText()));
      }
    }
  }

  private Path prepare(JsonNode volume) {
    if (volume.has("hostPath")) {
      Path folder = Path.of(node + volume.at("/hostPath/path").asText());
      boolean creates = volume.at("/hostPath/type").asText().equals("DirectoryOrCreate");
      Shell.run(creates ? "mkdir -p -m 755 \"$1\"" : "test -d \"$1\"", folder);
      return folder;
    }
    Path folder;
    if (volume.has("persistentVolumeClaim")) {
      String claim = volume.at("/persistentVolumeClaim/claimName").asText();
      JsonNode metadata = kube.get(namespace + "/persistentvolumeclaims/" + claim).path("metadata");
      folder = sandbox.folder("claims/" + metadata.required("uid").asText());
    } else {
      folder =
          sandbox.folder(
              "pods/" + pod.at("/metadata/uid").asText() + "/" + volume.path("name").asText());
    }
    if (volume.has("configMap")) {
      writeConfigMap(volume.at("/configMap/name").asText(), folder);
    } else if (volume.has("projected")) {
      writeServiceAccount(folder);
    }
    for (JsonNode item : volume.at("/secret/items")) {
      String text = secret(volume.at("/secret/secretName").asText(), item.path("key").asText());
      Path file = Shell.write(folder.resolve(item.path("path").asText()), text);
      Shell.run(
          "chmod $2 \"$1\"", file, Integer.toOctalString(volume.at("/secret/defaultMode").asInt()));
    }
    String group = pod.at("/spec/securityContext/fsGroup").asText("0");
    Shell.run(
        "chgrp -R $2 \"$1\"; chmod $3 \"$1\"", folder, group, volume.has("emptyDir") ? 777 : 2775);
    return folder;
  }

  private void writeConfigMap(String name, Path folder) {
    kube.get(namespace + "/configmaps/" + name)
        .path("data")
        .forEachEntry(
            (key, text) -> {
              Path file = folder.resolve(key);
              if (Files.notExists(file) || !Shell.read(file).equals(text.asText())) {
                Shell.write(file, text.asText());
              }
            });
  }

  private void writeServiceAccount(Path folder) {
    String account = namespace + "/serviceaccounts/" + pod.at("/spec/serviceAccountName").asText();
    String token =
        kube.post(account + "/token", "{\"spec\":{\"expirationSeconds\":7200}}")
            .at("/status/token")
            .asText();
    Shell.write(folder.resolve("token"), token);
    Shell.write(folder.resolve("namespace"), pod.at("/metadata/namespace").asText());
    Shell.write(folder.resolve("ca.crt"), kube.authority());
  }
}
