package io.ringcache.s3;

import io.ringcache.harness.Sandbox;
import io.ringcache.trust.ClientTls;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLContext;

/** A private certificate authority, run with {@code openssl}. */
final class Certificates {
  /** The forms that private keys come in. */
  enum KeyForm {
    EC_SEC1("ecparam -name prime256v1 -genkey -noout -out KEY"),
    RSA_PKCS1("genrsa -traditional -out KEY 2048"),
    RSA_PKCS8("genpkey -algorithm RSA -out KEY");

    private final String command;

    KeyForm(String command) {
      this.command = command;
    }
  }

  record Issued(Path certificate, Path key) {}

  private final Sandbox sandbox;
  private final Path folder;

  Certificates(Sandbox sandbox, String name) {
    this.sandbox = sandbox;
    folder = sandbox.folder("certificates/" + name);
    openssl(KeyForm.EC_SEC1.command.replace("KEY", "ca.key"));
    openssl("req -x509 -new -key ca.key -days 2 -out ca.pem -subj /CN=" + name);
  }

  Path authority() {
    return folder.resolve("ca.pem");
  }

  /** {@code names} is like {@code IP:127.0.0.1,DNS:cache}. */
  Issued issue(String subject, String names, KeyForm form) {
    openssl(form.command.replace("KEY", subject + ".key"));
    openssl(
        ("req -x509 -new -key %1$s.key -CA ca.pem -CAkey ca.key -days 2 -out %1$s.pem"
                + " -subj /CN=%1$s -addext basicConstraints=CA:FALSE -addext subjectAltName=%2$s")
            .formatted(subject, names));
    return new Issued(folder.resolve(subject + ".pem"), folder.resolve(subject + ".key"));
  }

  /** A new one each time, so that no session is resumed. */
  SSLContext trusting() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, new ClientTls(authority(), null).trustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private void openssl(String arguments) {
    List<String> words = List.of(("openssl " + arguments).split(" "));
    sandbox
        .start("openssl", sandbox.isolated(words).directory(folder.toFile()))
        .awaitExit()
        .succeeded();
  }
}
