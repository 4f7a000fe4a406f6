import io.airlift.configuration.ConfigurationFactory;
import io.opentelemetry.api.OpenTelemetry;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.s3.S3FileSystemConfig;
import io.trino.filesystem.s3.S3FileSystemFactory;
import io.trino.filesystem.s3.S3FileSystemStats;
import io.trino.spi.security.ConnectorIdentity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Copies a bucket with Trino's S3 file system, set up from a catalog's properties. */
public class TrinoCopy {
  public static void main(String[] arguments) throws Exception {
    Map<String, String> catalog = new HashMap<>();
    Pattern variable = Pattern.compile("\\$\\{ENV:(\\w+)}");
    for (String line : Files.readAllLines(Path.of(arguments[0]))) {
      String[] pair = variable.matcher(line).replaceAll(v -> System.getenv(v.group(1))).split("=");
      catalog.put(pair[0], pair[1]);
    }
    S3FileSystemConfig config = new ConfigurationFactory(catalog).build(S3FileSystemConfig.class);
    if (!System.getenv("ENDPOINT").equals(config.getEndpoint())) {
      throw new AssertionError("the catalog does not name the cache");
    }
    var factory = new S3FileSystemFactory(OpenTelemetry.noop(), config, new S3FileSystemStats());
    TrinoFileSystem files = factory.create(ConnectorIdentity.ofUser("test"));
    FileIterator all = files.listFiles(Location.of("s3://" + System.getenv("BUCKET") + "/"));
    while (all.hasNext()) {
      FileEntry entry = all.next();
      var file = files.newInputFile(entry.location());
      try (var stream = file.newStream();
          var input = file.newInput()) {
        byte[] bytes = stream.readAllBytes();
        byte[] tail = input.readTail(50).getBytes();
        if (!Arrays.equals(tail, Arrays.copyOfRange(bytes, Math.max(0, bytes.length - 50), bytes.length))) {
          throw new AssertionError("the tail of " + entry.location());
        }
        Path copy = Path.of("copy", entry.location().path());
        Files.createDirectories(copy.getParent());
        Files.write(copy, bytes);
      }
    }
    factory.destroy();
  }
}
