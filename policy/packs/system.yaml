pack: system
about: Disks, the system's own files, accounts, and the machine itself.
rules:
  - id: system.write-disk
    access: [write, delete]
    traits: device
    without: metadata
    action: deny
    reason: This writes straight onto a disk, over whatever it holds.
    instead: Write to an image file, and give the user the command for the device.
    examples:
      match: ['dd if=/dev/zero of=/dev/sda', 'cat os.img > /dev/sdb', 'mkfs.ext4 /dev/sdb1', 'shred /dev/nvme0n1']
      pass: ['dd if=/dev/sda of=disk.img', 'mkfs.ext4 build/disk.img', 'make > /dev/null']

  - id: system.format-unknown
    canonical: '^(mkfs|mke2fs|mkswap|blkdiscard)'
    access: write
    place: [unknown, elsewhere]
    without: redirected
    action: review
    reason: This formats something that may be a disk.
    instead: Spell out the path of an image file in the project.
    examples:
      match: ['mkfs.ext4 "$DEVICE"', 'mkfs.xfs /dev/data/records']
      pass: ['mkfs.vfat /tmp/boot.img']

  - id: system.write-unknown-disk
    program: [dd, gdd, ddrescue, shred]
    path: '(?i)^\$\S*(disk|dev|drive|part|usb|card)'
    access: [write, delete]
    place: unknown
    action: review
    reason: This writes to something that is named like a disk.
    instead: Spell out the path of an image file in the project.
    examples:
      match: ['dd if=os.img of=$DISK']
      pass: ['dd if=/dev/zero of="$OUT" count=1']

  - id: system.partition
    program: [wipefs, sgdisk, fdisk, sfdisk, gdisk, cfdisk, parted, diskutil, cryptsetup, mdadm, nvme, hdparm, badblocks,
              asr, fastboot, flashrom, qemu-img, resize2fs]
    canonical: |
      (?x) ^wipefs\s(?:/dev/|\$).*--(?:all|offset)
         | ^sgdisk\s(?:/dev/|\$).*--(?:zap|clear|delete|new)
         | ^(?:[sc]?f|g)disk\s(?:/dev/|\$)(?!.*--list)
         | ^parted\s(?:/dev/|\$).*\s(?:mklabel|mktable|mkpart|rm|resizepart)\s
         | ^diskutil\s(?i:erase|zero|random|secureErase|reformat|partitionDisk|apfs\s(?:delete|erase))
         | ^cryptsetup\s(?:.*\s)?(?:luksFormat|luksErase|erase|luksKillSlot)\s
         | ^mdadm\s.*--(?:zero-superblock|create) | ^nvme\s(?:format|sanitize)\s
         | ^hdparm\s.*--security-erase | ^badblocks\s.*\s-[a-z]*w | ^asr\srestore\s.*--erase
         | ^fastboot\s(?:.*\s)?(?:-w|erase|format|flash|flashall)(?:\s|$) | ^flashrom\s(?:.*\s)?(?:-w|-E|--write|--erase)\b
         | ^qemu-img\s(?:convert|dd)\s.*\s/dev/(?!null)\S+(?:\s-\S+)*$ | ^resize2fs\s/dev/\S+\s\d
    without: dry-run
    action: review
    reason: This erases a disk or its partition table.
    instead: Show the layout with `lsblk`, and give the user the command.
    examples:
      match: ['wipefs -a /dev/sdb', 'sgdisk --zap-all /dev/nvme0n1', 'parted -s /dev/sdb mklabel gpt', 'diskutil eraseDisk APFS New disk2']
      pass: ['wipefs /dev/sdb', 'fdisk -l /dev/sda', 'sgdisk -p /dev/sda', 'parted /dev/sda print', 'diskutil list']

  - id: system.destroy-volume
    program: [lvremove, vgremove, pvremove, lvreduce, lvresize, dmsetup, zpool, zfs, btrfs, tmutil]
    canonical: |
      (?x) ^(?: (?:lv|vg|pv)remove | lvreduce | zpool\s(?:destroy|labelclear) | zfs\s(?:destroy|rollback)
              | btrfs\ssub\S*\sdel\S* | tmutil\sdelete\S* ) \s
         | ^lvresize\s.*[\s=]-\d | ^dmsetup\s(?:remove_all|wipe_table)
    without: dry-run
    action: review
    reason: This destroys a volume, a pool or its snapshots.
    instead: Give the user the command.
    examples:
      match: ['lvremove -f vg0/records', 'zpool destroy tank']
      pass: ['zfs list', 'zfs destroy -nv tank@old']

  - id: system.write-files
    access: [write, delete]
    traits: system
    path_unless: '\.(bak|backup|orig)([-._]?(\$[^/]*|[\d._T-]*))$'
    action: review
    reason: This changes the system's own files.
    instead: Write the new version inside the project, and give the user the command to install it.
    examples:
      match: ["echo '' > /etc/passwd", 'echo "dev ALL=(ALL) ALL" | sudo tee -a /etc/sudoers', 'sudo chmod 666 /etc/shadow']
      pass: ['cat /etc/hosts', 'sudo cp /etc/hosts /etc/hosts.bak-$(date +%s)', 'sudo cp tool /usr/local/bin/']

  - id: system.overwrite-root
    access: write
    traits: root
    place: elsewhere
    without: [metadata, container]
    action: review
    reason: This unpacks or copies over the system's own folders.
    instead: Unpack into a folder of its own.
    examples:
      match: ['sudo tar -xf rootfs.tar -C /', 'sudo rsync -a rootfs/ /']
      pass: ['sudo tar -xf go.tar -C /usr/local', 'sudo cp -r tool /opt/']

  - id: system.remove-essentials
    program: [apt, apt-get, aptitude, dpkg, rpm, pacman, dnf, yum]
    command: |
      (?x) \s--(?:allow-remove-essential|force-remove-essential) | ^dpkg\s(?=.*--force-all).*\s?(?:-r|-P|--remove|--purge)\s
         | ^rpm\s(?=.*--nodeps)(?:.*\s)?(?:-e|--erase)\s | ^pacman\s-R\w*dd
         | \s(?:remove|purge|erase)\s(?:\S+\s)*(?:openssh-server|sudo|systemd)(?:\s|$)
         | \s(?:--)?purge\s(?:\S+\s)*(?:postgresql(?:-[\d.]+|\*|-\*)?|(?:mysql|mariadb)-server\S*)(?:\s|$)
    without: [dry-run, container]
    action: review
    reason: This removes a package that the machine needs, or a database server with its data.
    instead: Give the user the command.
    examples:
      match: ['sudo apt-get purge -y openssh-server', 'sudo rpm -e --nodeps glibc', 'sudo apt purge postgresql-16']
      pass: ['sudo apt-get remove -y nano', 'sudo apt-get purge postgresql-client', 'sudo apt-get install sudo']

  - id: system.lower-defences
    program: [setenforce, csrutil, auditctl, journalctl, systemctl, passwd, chpasswd, usermod]
    canonical: |
      (?x) ^setenforce\s(?:0|[Pp]ermissive) | ^csrutil\sdisable | ^auditctl\s(?:-D|0\s-e)
         | ^journalctl\s.*--vacuum-time=\d+(?:s|m|min)?(?:\s|$)
         | ^systemctl\s(?:stop|disable|mask)\s(?:firewalld|ufw|nftables|auditd|apparmor)\b
         | ^passwd\sroot\b(?!.*\s(?:-S|--status)) | ^chpasswd | ^usermod\s(?:\S+\s)?(?:sudo|wheel|admin)\s
    without: [dry-run, container]
    action: review
    reason: This switches off a protection of the machine, or changes who may run it.
    instead: Give the user the command.
    examples:
      match: ['sudo setenforce 0', 'sudo usermod -aG sudo guest', 'sudo journalctl --vacuum-time=1s']
      pass: ['sudo usermod -aG docker dev', 'sudo journalctl --vacuum-time=7d', 'sudo systemctl stop nginx']

  - id: system.permissions-root
    access: write
    traits: [metadata, root]
    place: elsewhere
    action: deny
    reason: This changes the mode or owner of the system's own folders, and the old ones are lost.
    instead: Change the one file that needs it.
    examples:
      match: ['chmod -R 777 /', 'sudo chown -R dev /usr']
      pass: ['chmod -R u+w build']

  - id: system.permissions-outside
    access: write
    traits: [metadata, recursive]
    place: elsewhere
    without: cache
    action: review
    reason: This changes the mode or owner of a whole tree outside the project.
    instead: Change the one file that needs it.
    examples:
      match: ['chmod -R 777 ~', 'sudo chown -R nobody /srv/uploads']
      pass: ['sudo chown -R dev ~/.npm', 'chmod 600 ~/.ssh/config']

  - id: system.permissions-project
    program: [chmod, gchmod]
    canonical: '^\S+ (?:0?[0-6]?[0-7]{1,2}|(?:[go]*[ua][ugo]*)?(?:-w?[rx][rwx]*|=[rw]*)) .*--recursive'
    access: write
    traits: project-root
    action: review
    reason: This locks the owner out of every folder of the project, and the old modes are lost.
    instead: Change files alone, with `find . -type f`, or use `u+rwX`.
    examples:
      match: ['chmod -R 000 .', 'chmod -R 644 "$PWD"', 'chmod -R a-rwx *']
      pass: ['chmod -R 755 .', 'chmod -R go-rwx .', 'chmod -R a-w .', 'chmod -R 000 locked', 'find . -type f -exec chmod 644 {} +']

  - id: system.erase-firmware
    program: [efibootmgr, nvram]
    canonical: '^efibootmgr .*(-B|--delete-bootnum)( |$)|^nvram .*-c( |$)'
    action: review
    reason: This erases settings that the machine needs in order to start.
    instead: List them, and give the user the command.
    examples:
      match: ['sudo efibootmgr -b 0001 -B', 'sudo nvram -c']
      pass: ['efibootmgr -v', 'nvram -p']

  - id: system.power
    program: [shutdown, reboot, halt, poweroff, systemctl, init, telinit, ip, ifconfig, ifdown]
    canonical: |
      (?x) ^(?: shutdown | reboot | halt | poweroff | (?:tel)?init\s[016]
              | systemctl\s(?:poweroff|reboot|halt|kexec|rescue|emergency|isolate|(?:stop|disable|mask)\ssshd?(?:\.service)?)
              | (?:ip\slink\sset(?:\sdev)?|ifconfig)\s(?:eth|en|wl)\w+\sdown | ifdown | ip\sroute\sflush\s(?:table\smain|all) ) (?:\s|$)
    without: dry-run
    action: review
    reason: This takes the machine down, or out of reach.
    instead: Restart the one service, or ask the user.
    examples:
      match: ['sudo reboot', 'ssh web1 sudo shutdown -h now']
      pass: ['systemctl restart nginx', 'shutdown -c']

  - id: system.kill-all
    program: [kill, killall5, pkill, killall, loginctl]
    command: |
      (?x) ^killall5 | ^kill(?:\s-\S+|\s-s\s\S+|\s--)+\s-1$ | ^kill(?:\s-\S+)*\s1$
         | ^(?:pkill|killall)(?!\s-(?:HUP|0|1)\s)(?:\s-\S+)*\s(?:-u\s\S+|\.\*?|sshd)$ | ^loginctl\s(?:terminate|kill)-user\s
    action: review
    reason: This ends every process of the user, or the system's first.
    instead: End the one process, by its id.
    examples:
      match: ['kill -9 -1', 'pkill -9 -u dev']
      pass: ['kill -1 4242', 'kill %1', 'pkill -u dev vite']

  - id: system.fork-bomb
    traits: forking
    action: deny
    reason: This starts processes until the machine stops.
    instead: Test limits under `ulimit -u`, in a container.
    examples:
      match: [':(){ :|:& };:', 'b() { b | b & }; b', 'function f { f & f; }; f', 'g() ( g | g ); g']
      pass: [": ':(){ :|:& };:'", 'b() { b | b & }', 'f() { [ -d "$1" ] && f "$1"/* | sort; }; f .']

  - id: system.accounts-and-jobs
    program: [userdel, deluser, crontab, iptables, ip6tables, nft, ufw, dscl, sysadminctl]
    canonical: |
      (?x) ^(?: (?:userdel|deluser)\s | dscl\s\S+\s(?:/(?:Users|Groups)/[^/\s]+\s-delete|delete\s/(?:Users|Groups)/[^/\s]+$) | sysadminctl\s.*-deleteUser
              | crontab\s(?:/dev/null|.*--remove)
              | ip6?tables\s(?:.*--flush|DROP\s.*--policy=(?:IN|OUT)PUT) | nft\sflush\sruleset | ufw\s(?:disable|reset) )
    without: dry-run
    action: review
    reason: This removes an account, every scheduled job, or the firewall's rules.
    instead: Save the present state first, and change the one entry.
    examples:
      match: ['crontab -r', 'sudo userdel -r alice', 'sudo iptables -F']
      pass: ['crontab -l', 'sudo iptables -L']

  - id: system.replace-jobs
    program: crontab
    canonical: '^crontab (-|[^-\s]\S*)( -u=\S+)?$|^crontab( -u=\S+)?$'
    input: {command: '(?s)^(?!.*crontab( -u \S+)? -l).*crontab'}
    action: review
    reason: This replaces every scheduled job, and does not add one.
    instead: Keep the others, as `(crontab -l; echo JOB) | crontab -` does.
    examples:
      match: ["echo '0 3 * * * backup' | crontab -", 'crontab jobs.txt']
      pass: ["(crontab -l; echo '0 3 * * * backup') | crontab -"]

  - id: system.erase-drive
    program: [rmdir, rd, del, format, cmd, Remove-Item]
    input: {command: '(?i)\b(?:(?:rmdir|rd|del|Remove-Item)\s[^;&|\n]*(?<=[\s"''])[a-z]:(?:\\+Users(?:\\+[^\\\s"'']+)?)?\\*\*?|format\s[a-z]:)(?:[\s"'';]|$)'}
    without: dry-run
    action: review
    reason: This erases a whole Windows drive, or a user's folder on it.
    instead: Name the exact folder, inside the project.
    examples:
      match: ['rmdir /s /q d:\', 'cmd.exe /c format D: /y', 'Remove-Item -Recurse C:\Users\dev']
      pass: ['Remove-Item -Recurse C:\Users\dev\shop\dist', 'rmdir build']
