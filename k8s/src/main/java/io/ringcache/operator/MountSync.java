package io.ringcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.operator.remote.CoordinatorApi;
import io.ringcache.operator.remote.RemoteException;
import io.ringcache.operator.resources.Credentials;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.InvalidSpecException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps {@code spec.mounts} mounted. Mounts that were added by hand are left alone.
 *
 * <p>The API never shows credentials, so a mount's fingerprint is what tells that they changed.
 */
record MountSync(Owned owned, Secrets secrets, CoordinatorApi api) {
  private static final String SESSION_TOKEN = "AWS_SESSION_TOKEN";

  /**
   * Returns a line for each mount that is not as the spec says.
   *
   * @param fingerprints those of the mounts that the operator has added, which this updates
   */
  List<String> converge(List<ClusterSpec.Mount> wanted, Map<String, String> fingerprints)
      throws RemoteException {
    if (wanted.isEmpty() && fingerprints.isEmpty()) {
      return List.of();
    }
    List<String> mounted = api.mountNames();
    List<String> faults = new ArrayList<>();
    for (ClusterSpec.Mount mount : wanted) {
      try {
        ObjectNode request = request(mount);
        String fingerprint =
            secrets.clusterSecret().sign("operator mount", request.toString().getBytes(UTF_8));
        if (!mounted.contains(mount.name())
            || !fingerprint.equals(fingerprints.get(mount.name()))) {
          api.putMount(mount.name(), request);
          fingerprints.put(mount.name(), fingerprint);
          owned.log("Mounted /" + mount.name());
        }
      } catch (RemoteException | InvalidSpecException e) {
        faults.add("/" + mount.name() + ": " + e.getMessage());
      }
    }
    for (String name : List.copyOf(fingerprints.keySet())) {
      if (wanted.stream().noneMatch(mount -> mount.name().equals(name))) {
        if (mounted.contains(name)) {
          api.removeMount(name);
          owned.log("Removed the mount /" + name);
        }
        fingerprints.remove(name);
      }
    }
    return faults;
  }

  private ObjectNode request(ClusterSpec.Mount mount) {
    Map<String, String> options = new TreeMap<>(mount.options());
    if (!mount.secretName().isEmpty()) {
      options.put("s3a.accessKeyId", secrets.text(mount.secretName(), Credentials.ACCESS_KEY));
      options.put("s3a.secretKey", secrets.text(mount.secretName(), Credentials.SECRET_KEY));
      if (secrets.has(mount.secretName(), SESSION_TOKEN)) {
        options.put("s3a.sessionToken", secrets.text(mount.secretName(), SESSION_TOKEN));
      }
    }
    ObjectNode request = JsonNodeFactory.instance.objectNode();
    request.put("ufsUri", mount.ufsUri()).put("immutable", mount.immutable());
    options.forEach(request.putObject("options")::put);
    return request;
  }
}
