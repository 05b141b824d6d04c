# `make dist` writes this formula to the build folder with the archive's address and digest.
class Hooktally < Formula
  desc "Gate and flight recorder for coding agents"
  url "@URL@"
  sha256 "@SHA256@"
  license "MIT"

  depends_on "pkgconf" => :build
  depends_on "json-c"
  depends_on "libyaml"
  depends_on "openssl@3"
  depends_on "pcre2"
  uses_from_macos "curl"

  def install
    system "make", "install", "PREFIX=#{prefix}", "STATIC=0"
    bash_completion.install share/"bash-completion/completions/hooktally"
  end

  def caveats
    "Run `hooktally install` to register the hooks, and `hooktally uninstall` before removing this."
  end

  test do
    ENV["HOME"] = testpath.to_s
    assert_match "deny", shell_output("#{bin}/hooktally check 'rm -rf /'", 1)
    system bin/"hooktally", "install", "--host", "claude"
    system bin/"hooktally", "doctor", "--host", "claude"
  end
end
