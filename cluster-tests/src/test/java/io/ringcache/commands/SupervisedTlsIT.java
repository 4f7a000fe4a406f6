package io.ringcache.commands;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.LocalRun;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code local} and {@code process start}, when their services speak only TLS. */
class SupervisedTlsIT {
  private static final String[] TLS = {
    "-Dringcache.tls.cert.file=cert.pem",
    "-Dringcache.tls.key.file=key.pem",
    "-Dringcache.tls.ca.file=cert.pem"
  };

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void makeACertificate() {
    String openssl =
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test"
            + " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
    run(sandbox.isolated(List.of(openssl.split(" "))));
  }

  @Test
  void localTellsOtherCommandsOfItsTls() {
    LocalRun local = new LocalRun(sandbox, "--workers=1", "--state=run", TLS[0], TLS[1], TLS[2]);
    assertThat(local.process().out()).contains("ready at https://");

    ProcessBuilder cat = sandbox.ringcache(List.of("fs", "cat", "/data/hello.txt"));
    cat.environment().put("RINGCACHE_CONF_DIR", sandbox.folder("run/conf").toString());
    assertThat(run(cat)).isEqualTo("Hello from ringcache.\n");
  }

  @Test
  void processStartSeesThatAWorkerIsReady() {
    Service host = new Cluster(sandbox).newWorker();
    sandbox.own(() -> run(process(host, "stop")));
    assertThat(run(process(host, "start"))).contains("is ready");
  }

  private ProcessBuilder process(Service host, String verb) {
    ProcessBuilder command = host.command();
    command.command().addAll(1, List.of(TLS[0], TLS[1], TLS[2], "process", verb));
    return command;
  }

  private String run(ProcessBuilder command) {
    return sandbox
        .start(String.join(" ", command.command()), command)
        .awaitExit()
        .succeeded()
        .out();
  }
}
