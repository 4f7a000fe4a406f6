package io.ringcache.cli;

import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.trust.ApiToken;
import io.ringcache.trust.ClusterSecret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "token", description = "Print the bearer token of the REST API.")
final class TokenCommand implements Runnable {
  @Option(
      names = "--read-only",
      description = "The token that can change nothing: for Prometheus and the ring page.")
  boolean readOnly;

  @Override
  public void run() {
    Settings settings = Surroundings.clusterSettings();
    System.out.println(
        new ApiToken(ClusterSecret.load(settings), settings.get(Keys.CLUSTER_NAME), readOnly)
            .value());
  }
}
