package io.ringcache.operator.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.ringcache.operator.change.Registration;
import io.ringcache.operator.resources.Names;
import io.ringcache.operator.resources.Ports;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The REST API of one coordinator pod. */
public final class CoordinatorApi implements AutoCloseable {
  private static final int MAX_DRAINS_IN_A_CALL = 64;
  private static final Duration USUAL_LIMIT = Duration.ofSeconds(15);
  // The coordinator tries a new mount's UFS for up to 45 s.
  private static final Duration MOUNT_LIMIT = Duration.ofSeconds(60);

  private final Names names;
  private final JsonHttp http;

  /**
   * Makes no call yet.
   *
   * @param authorities PEM certificates, if the cluster uses TLS
   */
  public CoordinatorApi(Names names, String pod, String token, Optional<byte[]> authorities)
      throws RemoteException {
    this.names = names;
    HttpClient.Builder client = HttpClient.newBuilder();
    if (authorities.isPresent()) {
      client.sslContext(trusting(authorities.get()));
    }
    String scheme = authorities.isPresent() ? "https" : "http";
    String host = names.host(Names.COORDINATOR, pod);
    URI base = URI.create(scheme + "://" + host + ":" + Ports.COORDINATOR + "/api/v1/");
    http = new JsonHttp(client, base, "Authorization", "Bearer " + token);
  }

  private static SSLContext trusting(byte[] pem) throws RemoteException {
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate authority :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem))) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new RemoteException("ca.crt in the TLS Secret is not PEM certificates: " + e, e);
    }
  }

  /** The records of this cluster's pods. Workers that joined from elsewhere are left out. */
  public List<Registration> workers() throws RemoteException {
    return get("workers")
        .path("workers")
        .valueStream()
        .flatMap(
            worker ->
                names
                    .workerPodAt(worker.path("host").asText())
                    .map(
                        pod ->
                            new Registration(
                                worker.path("id").asText(), pod, worker.path("status").asText()))
                    .stream())
        .toList();
  }

  public double imbalance() throws RemoteException {
    return get("ring").path("imbalance").asDouble();
  }

  public void startDrains(List<String> ids, boolean force) throws RemoteException {
    for (List<String> batch : Lists.partition(ids, MAX_DRAINS_IN_A_CALL)) {
      ObjectNode request = JsonHttp.object().put("force", force);
      batch.forEach(request.putArray("workers")::add);
      http.call("POST", "drains", request, USUAL_LIMIT);
    }
  }

  public void cancelDrain(String id) throws RemoteException {
    http.call("DELETE", "drains/" + id, null, USUAL_LIMIT);
  }

  public void deregister(String id) throws RemoteException {
    http.call("DELETE", "workers/" + id, null, USUAL_LIMIT);
  }

  public List<String> mountNames() throws RemoteException {
    return get("mounts")
        .path("mounts")
        .valueStream()
        .map(mount -> mount.path("path").asText().replace("/", ""))
        .toList();
  }

  /** Adds the mount, or takes the place of the one with its name, if its UFS can be read. */
  public void putMount(String name, JsonNode mount) throws RemoteException {
    http.call("PUT", "mounts/" + name, mount, MOUNT_LIMIT);
  }

  public void removeMount(String name) throws RemoteException {
    http.call("DELETE", "mounts/" + name, null, USUAL_LIMIT);
  }

  private JsonNode get(String path) throws RemoteException {
    return http.call("GET", path, null, USUAL_LIMIT);
  }

  @Override
  public void close() {
    http.close();
  }
}
