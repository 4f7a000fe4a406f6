package io.ringcache.operator.remote;

import static io.ringcache.operator.resources.Credentials.ETCD_USER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;

/** Turns on a managed etcd's authentication, through its JSON gateway. */
public final class EtcdAuth {
  private static final Duration LIMIT = Duration.ofSeconds(10);
  private static final String ROOT = "root";
  private static final byte[] FIRST_KEY = "/ringcache/".getBytes(UTF_8);
  private static final byte[] AFTER_LAST_KEY = "/ringcache0".getBytes(UTF_8);

  private EtcdAuth() {}

  /**
   * Writes nothing if it is on already, and completes an earlier attempt that was cut short.
   *
   * @return whether this call turned it on
   */
  public static boolean enable(URI endpoint, String rootPassword, String password)
      throws RemoteException {
    try (JsonHttp etcd = new JsonHttp(HttpClient.newBuilder(), endpoint)) {
      ObjectNode anonymousRead = JsonHttp.object().put("key", FIRST_KEY);
      if (!succeeds(etcd, "kv/range", anonymousRead, "user name is empty")) {
        return false;
      }
      addUserWithOwnRole(etcd, ROOT, rootPassword);
      addUserWithOwnRole(etcd, ETCD_USER, password);
      ObjectNode grant = JsonHttp.object().put("name", ETCD_USER);
      grant
          .putObject("perm")
          .put("permType", "READWRITE")
          .put("key", FIRST_KEY)
          .put("range_end", AFTER_LAST_KEY);
      post(etcd, "auth/role/grant", grant);
      post(etcd, "auth/enable", JsonHttp.object());
      return true;
    }
  }

  private static void addUserWithOwnRole(JsonHttp etcd, String name, String password)
      throws RemoteException {
    ObjectNode user = JsonHttp.object().put("name", name).put("password", password);
    if (!succeeds(etcd, "auth/user/add", user, "already exists")) {
      post(etcd, "auth/user/changepw", user);
    }
    succeeds(etcd, "auth/role/add", JsonHttp.object().put("name", name), "already exists");
    post(etcd, "auth/user/grant", JsonHttp.object().put("user", name).put("role", name));
  }

  /** False if etcd refuses with the expected words. */
  private static boolean succeeds(JsonHttp etcd, String path, ObjectNode body, String refusal)
      throws RemoteException {
    try {
      post(etcd, path, body);
      return true;
    } catch (RemoteException e) {
      if (String.valueOf(e.getMessage()).contains(refusal)) {
        return false;
      }
      throw e;
    }
  }

  private static void post(JsonHttp etcd, String path, ObjectNode body) throws RemoteException {
    etcd.call("POST", "/v3/" + path, body, LIMIT);
  }
}
